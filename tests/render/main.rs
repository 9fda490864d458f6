//! Pictures, animations and plots, decoded and checked pixel by pixel.

mod animation;
mod command;
mod decode;
mod picture;
mod playback;
mod plot;
mod raster;

use hashlife::Pattern;

fn glider() -> Pattern {
    Pattern::from_coordinates([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
}

/// 2^`doublings` gliders along the diagonal, 32 cells apart.
fn stream(doublings: u32) -> Pattern {
    let mut macrocell = "[M2]\n.*$..*$***$\n4 1 0 0 0\n5 2 0 0 0\n".to_owned();
    for half in 3..3 + doublings {
        macrocell += &format!("{} {half} 0 0 {half}\n", half + 3);
    }
    macrocell.parse().unwrap()
}

/// A disk that is full after so many bytes.
struct Full(usize);

impl std::io::Write for Full {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0 = self
            .0
            .checked_sub(bytes.len())
            .ok_or(std::io::ErrorKind::StorageFull)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
