//! Listens on 127.0.0.1, and lets in only the page that has the secret.

use std::io::{ErrorKind, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use oxhttp::model::header::{self, HeaderValue};
use oxhttp::model::{Body, Method, Request, Response, StatusCode};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::answers::Question;
use super::assets;
use super::jobs::{Jobs, Ticket};
use super::problem::{Problem, Result};
use super::project::Project;
use super::session::Session;

const MAX_REQUEST_BYTES: u64 = 4 << 20;
/// Longer than a browser keeps a connection that it is not using.
const SILENCE: Duration = Duration::from_secs(600);
/// The page runs and loads only what this server gives it, and cannot be framed.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// A workbench that is taking requests.
pub(crate) struct Server {
    address: String,
    listening: oxhttp::ListeningServer,
}

impl Server {
    /// Makes the project's folder the current one, so that files have the names that commands give them there.
    pub fn start(path: &Path, port: u16) -> Result<Self> {
        let session = Arc::new(Session::new(Project::enter(path)?));
        let refusal = |error: std::io::Error| {
            let why = if error.kind() == ErrorKind::AddrInUse { "it is taken".into() } else { error.to_string() };
            let help = "choose another with `--port N`, or a free one with `--port 0`";
            Problem::new(format!("cannot listen on port {port}: {why}"), help)
        };
        // The server cannot say which port it was given, so the system is asked first.
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|it| it.local_addr()).map_err(refusal)?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| Problem::new(format!("cannot make a secret: {error}"), ""))?;
        let secret = format!("{:032x}", u128::from_le_bytes(secret));
        // A browser leaves out the default port.
        let host = if socket.port() == 80 { socket.ip().to_string() } else { socket.to_string() };
        let address = format!("http://{host}/{secret}/");
        let site = Site { host, secret, session, jobs: Arc::default() };
        let server = oxhttp::Server::new(move |request| site.respond(request));
        Ok(Self { address, listening: server.bind(socket).with_global_timeout(SILENCE).spawn().map_err(refusal)? })
    }

    /// What to open, with the secret in it.
    pub fn address(&self) -> &str {
        &self.address
    }

    pub fn wait(self) -> Result<()> {
        self.listening.join().map_err(|error| Problem::new(error.to_string(), ""))
    }
}

/// What the page posts.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Call {
    /// Starts work on a question, and waits a moment for news of it.
    Ask(Ticket, Box<Question>),
    /// Waits a moment for more.
    Follow(Ticket),
    Stop(Ticket),
    /// Waits until the project's files no longer have this stamp, or a good while has passed.
    Watch(String),
}

fn close_after(request: &mut Request<Body>) {
    request.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
}

type Refusal = (StatusCode, String);

struct Site {
    host: String,
    secret: String,
    session: Arc<Session>,
    jobs: Arc<Jobs>,
}

impl Site {
    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let (status, kind, body) = match self.admit(request).and_then(|path| self.route(&path, request)) {
            Ok((kind, body)) => (StatusCode::OK, kind, body),
            Err((status, why)) => {
                // Otherwise the rest of the request would be read, however long it is.
                *request.body_mut() = Body::empty();
                close_after(request);
                (status, "text/plain; charset=utf-8", Body::from(why + "\n"))
            }
        };
        let mut response = Response::new(body);
        *response.status_mut() = status;
        let headers = [
            (header::CONTENT_TYPE, kind),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "same-origin"),
            (header::CACHE_CONTROL, "no-store"),
        ];
        response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }

    /// Gives the path after the secret.
    fn admit(&self, request: &Request<Body>) -> std::result::Result<String, Refusal> {
        let forbidden = |why: &str| Err((StatusCode::FORBIDDEN, why.to_owned()));
        let all = |name, wanted: &str| request.headers().get_all(name).iter().all(|value| value == wanted);
        if request.uri().authority().is_none_or(|host| host.as_str() != self.host) || !all(header::HOST, &self.host) {
            return forbidden("The workbench answers only at the address that `turnwright serve` printed.");
        }
        if !all(header::ORIGIN, &format!("http://{}", self.host)) {
            return forbidden("The workbench answers only its own page.");
        }
        match request.uri().path().trim_start_matches('/').split_once('/') {
            // How long it takes to compare digests says nothing of the secret.
            Some((secret, path)) if Sha256::digest(secret) == Sha256::digest(&self.secret) => Ok(path.to_owned()),
            _ => forbidden("Open the whole address that `turnwright serve` printed. It changes at each start."),
        }
    }

    fn route(&self, path: &str, request: &mut Request<Body>) -> std::result::Result<(&'static str, Body), Refusal> {
        let too_large =
            || (StatusCode::PAYLOAD_TOO_LARGE, format!("A request may be at most {} MB.", MAX_REQUEST_BYTES >> 20));
        if request.body().len().is_some_and(|length| length > MAX_REQUEST_BYTES) {
            return Err(too_large());
        }
        let unreadable = |error: &dyn std::error::Error| (StatusCode::BAD_REQUEST, format!("Bad request: {error}"));
        let mut body = Vec::new();
        request.body_mut().take(MAX_REQUEST_BYTES + 1).read_to_end(&mut body).map_err(|error| unreadable(&error))?;
        match (request.method(), path) {
            _ if body.len() as u64 > MAX_REQUEST_BYTES => Err(too_large()),
            (&Method::POST, "api") => {
                let call = serde_json::from_slice(&body).map_err(|error| unreadable(&error))?;
                if matches!(call, Call::Watch(_)) {
                    // Its page may have gone by then, and reading on would print an error.
                    close_after(request);
                }
                Ok(("application/json", self.take(call).to_string().into()))
            }
            (&Method::GET, _) if let Some((kind, contents)) = assets::find(path) => Ok((kind, contents.into())),
            _ => Err((StatusCode::NOT_FOUND, "There is no such page.".to_owned())),
        }
    }

    fn take(&self, call: Call) -> Json {
        match call {
            Call::Ask(ticket, question) => {
                let session = Arc::clone(&self.session);
                self.jobs.start(&ticket, Box::new(move |job| question.answer(&session, job)));
                self.jobs.news(&ticket)
            }
            Call::Follow(ticket) => self.jobs.news(&ticket),
            Call::Stop(ticket) => {
                self.jobs.stop(&ticket);
                Json::Null
            }
            Call::Watch(stamp) => json!(self.session.project.next_stamp(&stamp)),
        }
    }
}
