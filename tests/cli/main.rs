//! The command, tested through the real binary.

#![cfg(feature = "cli")]

mod convert;
#[cfg(target_os = "linux")]
mod failing_writes;
mod folders;
mod info;
mod library;
mod limits;
mod run;
mod sandbox;
#[cfg(unix)]
mod stopping;
mod usage;
