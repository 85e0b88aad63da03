//! Passwords behind the short flags of well-known programs, such as `curl -u user:password`.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::bytes::{ahead, behind, contains, skip};
use super::{Doubt, Secret, looks};

/// How far back on its line a flag's program may stand.
const REACH: usize = 200;

struct Flag {
    /// With the space that must follow it, if any.
    text: &'static str,
    programs: &'static [&'static str],
    /// The value is `user:password`.
    has_user: bool,
}

const FLAGS: [Flag; 6] = [
    Flag { text: "-u ", programs: &["curl "], has_user: true },
    Flag { text: "--user ", programs: &["curl "], has_user: true },
    Flag { text: "-a ", programs: &["redis-cli ", "valkey-cli "], has_user: false },
    Flag { text: "-p ", programs: &["sshpass", " login ", "mongo"], has_user: false },
    Flag { text: "-P ", programs: &["sqlcmd ", "mosquitto_"], has_user: false },
    Flag { text: "-p", programs: &["mysql ", "mysqldump ", "mariadb "], has_user: false },
];

pub fn find(text: &[u8], doubt: Doubt, found: &mut Vec<Secret>) {
    static FLAG_START: LazyLock<Finder> = LazyLock::new(|| Finder::new(" -"));
    for start in FLAG_START.find_iter(text).map(|space| space + 1) {
        let mut flags = FLAGS.iter().filter(|flag| text[start..].starts_with(flag.text.as_bytes()));
        found.extend(flags.find_map(|flag| flag.password(text, start, doubt)));
    }
}

impl Flag {
    fn password(&self, text: &[u8], flag: usize, doubt: Doubt) -> Option<Secret> {
        let after = flag + self.text.len();
        let window = ahead(text, after, 256);
        let mut start = skip(window, 0, |byte| b"\"'".contains(&byte));
        let end = skip(window, start, |byte| byte.is_ascii_graphic() && !b"\"';".contains(&byte));
        if self.has_user {
            start += memchr::memchr(b':', &window[start..end])? + 1;
        }
        let value = &window[start..end];
        let command = behind(text, flag, REACH).rsplit(|byte| b";|&".contains(byte)).next()?;
        let is_port = value.iter().all(|&byte| byte.is_ascii_digit() || byte == b':');
        let counts = self.programs.iter().any(|program| contains(command, program))
            && !is_port
            && !looks::reference(value)
            && (doubt == Doubt::Counts || value.len() >= 10 && looks::generated(value));
        counts.then_some(Secret { kind: "password", span: after + start..after + end })
    }
}
