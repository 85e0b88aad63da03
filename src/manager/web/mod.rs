//! The manager in a browser. Adding a hook is running a command, so every request meets the
//! `Guard` first.

mod api;
mod guard;

use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, anyhow};
use serde_json::json;
use tiny_http::{Header, Method, Request, Response, Server};

use super::Manager;
use crate::reach;
use guard::{Guard, Refusal};

const LARGEST_BODY: u64 = 64 << 10;

const HEADERS: [(&str, &str); 5] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("Cache-Control", "no-store"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
];

/// `{base}` stands for the path that holds the token.
const PAGE: &str = include_str!("page/index.html");

const FILES: [(&str, &str, &str); 9] = [
    ("activity.js", "text/javascript", include_str!("page/activity.js")),
    ("app.js", "text/javascript", include_str!("page/app.js")),
    ("common.js", "text/javascript", include_str!("page/common.js")),
    ("form.js", "text/javascript", include_str!("page/form.js")),
    ("list.js", "text/javascript", include_str!("page/list.js")),
    ("trying.js", "text/javascript", include_str!("page/trying.js")),
    ("icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("style.css", "text/css", include_str!("page/style.css")),
    ("reach.css", "text/css", reach::html::STYLE),
];

pub struct Site {
    server: Server,
    guard: Guard,
    manager: Manager,
}

impl Site {
    /// On loopback only. Port 0 is any that is free.
    pub fn bind(manager: Manager, port: u16) -> anyhow::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}"))?;
        let guard = Guard::new(listener.local_addr()?.port())?;
        let server = Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
        Ok(Self { server, guard, manager })
    }

    pub fn url(&self) -> String {
        self.guard.url()
    }

    /// Each request has a thread, so that a long replay or a stalled client holds up no other.
    pub fn serve(&self) -> anyhow::Result<()> {
        std::thread::scope(|scope| {
            loop {
                let request = self.server.recv()?;
                scope.spawn(|| self.respond(request));
            }
        })
    }

    fn respond(&self, mut request: Request) {
        let (status, (kind, text)) = match self.answer(&mut request) {
            Ok(content) => (200, content),
            Err(Refusal(status, error)) => {
                (status, ("application/json", json!({ "error": error }).to_string()))
            }
        };
        let mut response = Response::from_data(text).with_status_code(status);
        let kind = format!("{kind}; charset=utf-8");
        for (name, value) in HEADERS.into_iter().chain([("Content-Type", kind.as_str())]) {
            response.add_header(Header::from_bytes(name, value).expect("our headers are ASCII"));
        }
        // A browser that has gone away needs no answer.
        _ = request.respond(response);
    }

    /// The media type and the text.
    fn answer(&self, request: &mut Request) -> Result<(&'static str, String), Refusal> {
        let name = self.guard.admit(request)?.to_owned();
        let answer = match request.method() {
            Method::Get if name.is_empty() => {
                return Ok(("text/html", PAGE.replace("{base}", &self.guard.base())));
            }
            Method::Get => match FILES.iter().find(|(file, ..)| *file == name) {
                Some(&(_, kind, text)) => return Ok((kind, text.to_owned())),
                None => api::get(&self.manager, &name),
            },
            Method::Post => api::post(&self.manager, &name, &body(request)?),
            _ => return Err(Refusal::new(405, "Only GET and POST are served.")),
        };
        match answer {
            Ok(Some(json)) => Ok(("application/json", json.to_string())),
            Ok(None) => Err(Refusal::new(404, "There is no such page.")),
            Err(error) => Err(Refusal(400, format!("{error:#}"))),
        }
    }
}

fn body(request: &mut Request) -> Result<Vec<u8>, Refusal> {
    let too_large = || Refusal::new(413, "The request is larger than 64 KiB.");
    if request.body_length().is_some_and(|length| length as u64 > LARGEST_BODY) {
        return Err(too_large());
    }
    let mut body = Vec::new();
    match request.as_reader().take(LARGEST_BODY + 1).read_to_end(&mut body) {
        Ok(length) if length as u64 > LARGEST_BODY => Err(too_large()),
        Ok(_) => Ok(body),
        Err(error) => Err(Refusal(400, error.to_string())),
    }
}
