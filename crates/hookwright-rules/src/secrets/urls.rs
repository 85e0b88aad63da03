//! Passwords in URLs, and webhook URLs that are credentials in themselves.

use super::bytes::{Class, ahead, behind, is_one_of};
use super::rare::Rare;
use super::{Doubt, Secret, looks};

static AUTHORITY: Class = Class::alphanumeric_and("-._~%!$&*+=:@^#?{}<>()");
static HOST: Class = Class::alphanumeric_and("-._");
static PATH: Class = Class::alphanumeric_and("-_/");
static PARAMETER: Class = Class::alphanumeric_and("%+/-_");

pub const SCHEME_END: &str = "://";

/// Go's MySQL driver takes `user:password@tcp(host)/name`.
pub const GO_ADDRESS: &str = "@tcp(";

pub const SIGNING_PARAMETERS: [(&str, &str); 2] = [("&sig=", "signed URL"), ("&appid=", "key")];

const WEBHOOKS: [(&str, &str); 7] = [
    ("hooks.slack.com/services/", "Slack webhook"),
    ("hooks.slack.com/workflows/", "Slack webhook"),
    ("hooks.slack.com/triggers/", "Slack webhook"),
    ("discord.com/api/webhooks/", "Discord webhook"),
    ("discordapp.com/api/webhooks/", "Discord webhook"),
    ("mainnet.infura.io/v3/", "Infura key"),
    ("eth-mainnet.g.alchemy.com/v2/", "Alchemy key"),
];

pub fn find(text: &[u8], rare: &Rare<'_>, doubt: Doubt, found: &mut Vec<Secret>) {
    for start in rare.starts(SCHEME_END).map(|at| at + SCHEME_END.len()) {
        found.extend(password(text, start, doubt).or_else(|| webhook(text, start)));
    }
    for at in rare.starts(GO_ADDRESS) {
        let before = behind(text, at, 200);
        let start = at - before.len() + AUTHORITY.start(before, before.len());
        found.extend(password(ahead(text, 0, at + "@tcp".len()), start, doubt));
    }
    for (parameter, kind) in SIGNING_PARAMETERS {
        let starts = rare.starts(parameter).map(|start| start + parameter.len());
        let values = starts.map(|start| start..PARAMETER.end(text, start));
        let real = values.filter(|span| span.len() >= 32 && looks::generated(&text[span.clone()]));
        found.extend(real.map(|span| Secret { kind, span }));
    }
}

fn password(text: &[u8], start: usize, doubt: Doubt) -> Option<Secret> {
    let authority = &text[start..AUTHORITY.end(text, start)];
    let at = memchr::memrchr(b'@', authority)?;
    let colon = memchr::memchr(b':', &authority[..at])?;
    let password = &authority[colon + 1..at];
    let host = &authority[at + 1..HOST.end(authority, at + 1)];
    let counts = match doubt {
        Doubt::Counts => true,
        Doubt::Passes if is_local(host) => password.len() >= 16 && looks::generated(password),
        Doubt::Passes => {
            let careful = looks::chosen(password) && !is_made_up(host);
            careful || password.len() >= 8 && looks::generated(password)
        }
    };
    let span = start + colon + 1..start + at;
    (counts && !looks::reference(password)).then_some(Secret { kind: "password in a URL", span })
}

/// This machine, or a service in a Compose file.
fn is_local(host: &[u8]) -> bool {
    !host.contains(&b'.')
        || is_one_of(host, "127.0.0.1 0.0.0.0 host.docker.internal")
        || host.strip_suffix(b".local").is_some_and(|name| !name.contains(&b'.'))
}

fn is_made_up(host: &[u8]) -> bool {
    host.split(|&byte| byte == b'.').any(|label| is_one_of(label, "example test invalid localhost"))
}

fn webhook(text: &[u8], start: usize) -> Option<Secret> {
    let (prefix, kind) =
        WEBHOOKS.into_iter().find(|(prefix, _)| text[start..].starts_with(prefix.as_bytes()))?;
    let span = start + prefix.len()..PATH.end(text, start + prefix.len());
    let token = text[span.clone()].rsplit(|&byte| byte == b'/').next()?;
    (token.len() >= 20 && looks::plausible(token)).then_some(Secret { kind, span })
}
