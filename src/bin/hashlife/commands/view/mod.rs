//! `hashlife view`: a pattern, live in the terminal.
//!
//! This thread only draws and answers events. Reading the keyboard, running the pattern and
//! saving each have a thread of their own, and all send their messages down one channel.

mod colors;
mod command;
mod controls;
mod events;
mod player;
mod runner;
mod saving;
mod screen;
mod terminal;
mod viewer;

pub use command::{Args, execute};
