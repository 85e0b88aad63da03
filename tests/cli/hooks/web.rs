//! The guards of `hooks --web`, on a server that each test starts for itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use super::{FILE, Project, SETTINGS, Value, column, json, project};
use crate::support::PROGRAM;

pub struct Site {
    child: Child,
    pub url: String,
    host: String,
    token: String,
}

impl Site {
    pub fn start(project: &Project) -> Self {
        let mut command = project.command(PROGRAM);
        let mut child =
            command.args(["hooks", "--web", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        let (host, token) = url.trim_start_matches("http://").split_once("/?token=").unwrap();
        Self { child, host: host.to_owned(), token: token.to_owned(), url }
    }

    /// `HOST` and `TOKEN` in `head` stand for the right ones. Gives the status and the response.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let head = head.replace("HOST", &self.host).replace("TOKEN", &self.token);
        let (start, headers) = head.split_once('\n').unwrap_or((&head, "Accept: */*"));
        let length = format!("Content-Length: {}\n", body.len());
        let length = if head.contains("chunked") { "" } else { &length };
        let head = format!("{start} HTTP/1.1\n{headers}\n{length}Connection: close\n\n");
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all((head.replace('\n', "\r\n") + body).as_bytes()).unwrap();
        let mut response = Vec::new();
        // A refusal may close the connection with some of the request unread.
        _ = stream.read_to_end(&mut response);
        let response = String::from_utf8_lossy(&response).into_owned();
        (response[9..12].parse().unwrap(), response)
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

const ADD: &str = "POST /TOKEN/add\nHost: HOST\nOrigin: http://HOST";

fn draft(file: &str, command: &str) -> String {
    json!({ "file": file, "event": "Stop", "matcher": "", "command": command, "async": false })
        .to_string()
}

#[test]
fn only_the_page_with_the_token_is_answered() {
    let project = project();
    let (site, other) = (Site::start(&project), Site::start(&project));
    assert!(site.host.starts_with("127.0.0.1:") && site.token.len() == 32);
    let (body, port) = (draft(FILE, "echo new"), site.host.trim_start_matches("127.0.0.1"));
    for head in [
        "GET /\nHost: HOST",
        "GET /?token=\nHost: HOST",
        "GET /overview\nHost: HOST",
        "GET //app.js\nHost: HOST",
        "GET /?token=TOKEN",
        "GET /?token=TOKEN\nHost: other.example",
        "GET /TOKEN/overview\nHost: HOST\nOrigin: http://other.example",
        "POST /add\nHost: HOST\nOrigin: http://HOST",
        "POST /TOKEN/add\nHost: HOST",
        "POST /TOKEN/add\nHost: HOST\nOrigin: null",
        &ADD.replace("TOKEN", &other.token),
        &ADD.replace("HOST", &format!("other.example{port}")),
        &ADD.replace("//HOST", &format!("//{}", other.host)),
    ] {
        let (status, response) = site.send(head, &body);
        assert_eq!(status, 403, "{head}");
        assert!(!response.contains(&site.token), "{head}");
    }
    assert_eq!(project.read(FILE), SETTINGS);
    assert_eq!(site.send(&ADD.replace("HOST", &format!("localhost{port}")), &body).0, 200);
    assert_eq!(column(&project, "command")[3], "echo new");
}

#[test]
fn only_a_post_changes_anything() {
    let project = project();
    let site = Site::start(&project);
    let removal = json!({ "id": column(&project, "id")[0], "change": "remove" }).to_string();
    for (method, status) in [("GET", 404), ("PUT", 405), ("OPTIONS", 405)] {
        let head = ADD.replace("POST", method);
        assert_eq!(site.send(&head, &draft(FILE, "true")).0, status);
        assert_eq!(site.send(&head.replace("add", "change"), &removal).0, status);
    }
    assert_eq!(project.read(FILE), SETTINGS);
    assert_eq!(site.send(&ADD.replace("add", "change"), &removal).0, 200);
    assert_eq!(column(&project, "id").len(), 2);
}

#[test]
fn a_request_that_is_too_large_or_malformed_or_names_another_file_is_refused() {
    let project = project();
    let site = Site::start(&project);
    let large = draft(FILE, &"x".repeat(65 << 10));
    assert_eq!(site.send(ADD, &large).0, 413);
    let chunks = format!("{:x}\r\n{large}\r\n0\r\n\r\n", large.len());
    assert_eq!(site.send(&format!("{ADD}\nTransfer-Encoding: chunked"), &chunks).0, 413);
    assert_eq!(site.send(ADD, "{").0, 400);
    assert_eq!(site.send(ADD, &draft("package.json", "true")).0, 400);
    assert_eq!(project.read(FILE), SETTINGS);
    assert!(!project.path("package.json").exists());
}

#[test]
fn the_page_loads_only_its_own_files_under_a_strict_policy() {
    let project = project();
    let site = Site::start(&project);
    let (_, page) = site.send("GET /?token=TOKEN\nHost: HOST", "");
    assert!(page.contains("Content-Security-Policy: default-src 'none'; script-src 'self';"));
    assert!(page.contains("frame-ancestors 'none'") && !page.contains("unsafe-"));
    let links = regex::Regex::new(r##"(?:src|href)="([^#"]+)""##).unwrap();
    let paths: Vec<_> = links.captures_iter(&page).map(|link| link[1].to_owned()).collect();
    assert!(paths.len() >= 3);
    for path in paths {
        assert_eq!(site.send(&format!("GET {path}\nHost: HOST"), "").0, 200, "{path}");
    }
}
