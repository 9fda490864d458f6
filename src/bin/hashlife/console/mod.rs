//! What the command shows: messages, the progress line, tables and JSON. Whatever came from a
//! file or an argument passes through `text` or `json`, so that it cannot drive the terminal.

pub mod json;
pub mod message;
pub mod progress;
pub mod status_line;
pub mod text;
