//! Takes the terminal over, and gives it back however the viewer ends.

use super::colors::Colors;
use super::screen;
use super::viewer::Viewer;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::cursor::Show;
use ratatui::crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::execute;
use ratatui::crossterm::style::ResetColor;
use ratatui::crossterm::terminal::{
    self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen,
};
use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;

/// The terminal in raw mode, on its alternate screen, with the mouse reported.
pub struct Terminal {
    /// Never dropped: if the terminal has gone, ratatui's destructor panics in saying so.
    screen: ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    colors: Colors,
}

impl Terminal {
    pub fn enter() -> io::Result<Terminal> {
        let report = std::panic::take_hook();
        // Whichever thread panics, the viewer cannot go on.
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            std::process::exit(101);
        }));
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let terminal = Terminal {
            screen: ManuallyDrop::new(ratatui::Terminal::new(backend)?),
            colors: Colors::detect(),
        };
        take_over()?;
        Ok(terminal)
    }

    pub fn draw(&mut self, viewer: &mut Viewer) -> io::Result<()> {
        self.screen
            .draw(|frame| screen::draw(frame, viewer, self.colors))
            .map(drop)
    }

    /// Does what Ctrl-Z does outside raw mode, and returns when the shell resumes the program.
    pub fn suspend(&mut self) -> io::Result<()> {
        restore();
        #[cfg(unix)]
        signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
        take_over()?;
        // The screen is blank now, and so must be the copy that the next frame is compared with.
        self.screen.swap_buffers();
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn take_over() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(
        io::stdout(),
        EnterAlternateScreen,
        Clear(ClearType::All),
        EnableMouseCapture
    )
}

fn restore() {
    // If either fails the terminal has gone, and there is nothing to restore.
    let _ = execute!(
        io::stdout(),
        DisableMouseCapture,
        ResetColor,
        LeaveAlternateScreen,
        Show
    );
    let _ = terminal::disable_raw_mode();
}
