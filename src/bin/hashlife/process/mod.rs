//! How the process ends: signals, the time limit, failures and exit codes.

pub mod failure;
pub mod request;
pub mod stop;
