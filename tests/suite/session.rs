//! A running `turnwright` process to talk to, through pipes or a pseudo-terminal.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

/// Only bounds a test that has already failed.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Session {
    child: Child,
    input: Box<dyn Write>,
    output: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

fn forward(mut source: impl Read + Send + 'static, sink: Sender<Vec<u8>>) {
    std::thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = source.read(&mut buffer)
            && sink.send(buffer[..length].to_vec()).is_ok()
        {}
    });
}

impl Session {
    /// Its stdout and its stderr go down one pipe, so that they keep their order.
    pub fn piped(mut command: Command) -> Self {
        let ((reader, writer), (sink, output)) = (std::io::pipe().unwrap(), channel());
        let mut child =
            command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        forward(reader, sink);
        Self { input: Box::new(child.stdin.take().unwrap()), child, output, unread: Vec::new() }
    }

    #[cfg(unix)]
    pub fn in_terminal(mut command: Command) -> Self {
        let size = nix::pty::Winsize { ws_row: 50, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 };
        let (terminal, (sink, output)) = (nix::pty::openpty(&size, None).unwrap(), channel());
        let end = || terminal.slave.try_clone().unwrap();
        let child = command.env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        let screen = std::fs::File::from(terminal.master);
        forward(screen.try_clone().unwrap(), sink);
        Self { child, input: Box::new(screen), output, unread: Vec::new() }
    }

    pub fn type_line(&mut self, line: &str) {
        writeln!(self.input, "{line}").unwrap();
    }

    /// Waits for some text, and gives all that was printed up to its end.
    #[track_caller]
    pub fn until(&mut self, text: &str) -> String {
        loop {
            if let Some(start) = self.unread.windows(text.len()).position(|part| part == text.as_bytes()) {
                return String::from_utf8(self.unread.drain(..start + text.len()).collect()).unwrap();
            }
            let more = self.output.recv_timeout(PATIENCE);
            self.unread.extend(
                more.unwrap_or_else(|_| panic!("no `{text}` after:\n{}", String::from_utf8_lossy(&self.unread))),
            );
        }
    }

    /// As Ctrl-C does.
    #[cfg(unix)]
    pub fn interrupt(&self) {
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", self.child.id())]).status().unwrap().success());
    }

    pub fn status(&mut self) -> Option<i32> {
        self.input = Box::new(std::io::sink());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
