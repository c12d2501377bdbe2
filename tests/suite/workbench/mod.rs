//! The workbench's server, as its page calls it. The page itself is tested in `tests/browser/`.

mod answers;
mod guards;
mod saving;

use std::cell::Cell;
use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::project::Project;
use crate::session::Session;

struct Served {
    _process: Session,
    project: Project,
    host: String,
    secret: String,
    serial: Cell<u64>,
}

impl Served {
    fn new(project: Project) -> Self {
        let mut process = Session::piped(project.command("serve --port 0"));
        let line = process.until("\n");
        let (host, secret) = line.strip_prefix("http://").unwrap().trim_end().split_once('/').unwrap();
        let (host, secret) = (host.to_owned(), secret.trim_end_matches('/').to_owned());
        Self { _process: process, project, host, secret, serial: Cell::new(0) }
    }

    /// Sends a request that has this first line and these headers, and gives the status and the body of the reply.
    fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream
            .write_all(format!("{line} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n{body}").as_bytes())
            .unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn call(&self, call: &Value) -> Value {
        let body = call.to_string();
        let headers = format!("Host: {}\r\nContent-Length: {}", self.host, body.len());
        let (status, reply) = self.send(&format!("POST /{}/api", self.secret), &headers, &body);
        assert_eq!(status, 200, "{reply}");
        serde_json::from_str(&reply).unwrap()
    }

    /// The final answer, or the text of the problem.
    fn attempt(&self, question: &Value) -> Result<Value, String> {
        self.serial.set(self.serial.get() + 1);
        let ticket = json!(["test", self.serial.get()]);
        let (mut news, mut answer) = (self.call(&json!({"ask": [ticket, question]})), Value::Null);
        loop {
            answer = if news["answer"].is_null() { answer } else { news["answer"].take() };
            if news["is_done"] == true {
                return if news["problem"].is_null() { Ok(answer) } else { Err(news["problem"].to_string()) };
            }
            news = self.call(&json!({"follow": ticket}));
        }
    }

    #[track_caller]
    fn ask(&self, question: Value) -> Value {
        self.attempt(&question).unwrap()
    }

    #[track_caller]
    fn refusal(&self, question: Value) -> String {
        self.attempt(&question).unwrap_err()
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.project.root().join(file)).unwrap()
    }
}
