//! Who may use the page: a browser on this computer that was given its address.

use sha2::{Digest, Sha256};
use tiny_http::{Method, Request};

/// An HTTP status, and a sentence.
pub struct Refusal(pub u16, pub String);

impl Refusal {
    pub fn new(status: u16, message: &str) -> Self {
        Self(status, message.to_owned())
    }
}

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> anyhow::Result<Self> {
        let token = format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?);
        Ok(Self { port, token })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    /// Where everything but the page itself is. A cookie would also go to every other local port.
    pub fn base(&self) -> String {
        format!("/{}/", self.token)
    }

    /// The name that an admitted request asks for. The page's own is empty.
    pub fn admit<'r>(&self, request: &'r Request) -> Result<&'r str, Refusal> {
        // Another site can point a name of its own at 127.0.0.1.
        let hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port));
        let Some(host) =
            header(request, "Host").filter(|host| hosts.iter().any(|ours| ours == host))
        else {
            return Err(Refusal::new(403, "This server answers to 127.0.0.1 and localhost only."));
        };
        let is_from_page = match header(request, "Origin") {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => *request.method() == Method::Get,
        };
        if !is_from_page {
            return Err(Refusal::new(403, "The request does not come from the manager's page."));
        }
        let (token, name) = match request.url().strip_prefix("/?token=") {
            Some(token) => (token, ""),
            None => request.url().trim_start_matches('/').split_once('/').unwrap_or_default(),
        };
        // Comparing digests takes a time that says nothing about the token.
        if Sha256::digest(token) != Sha256::digest(&self.token) {
            return Err(Refusal::new(
                403,
                "Open the address that `hookwright hooks --web` printed.",
            ));
        }
        Ok(name)
    }
}

fn header<'r>(request: &'r Request, name: &'static str) -> Option<&'r str> {
    let found = request.headers().iter().find(|header| header.field.equiv(name));
    found.map(|header| header.value.as_str())
}
