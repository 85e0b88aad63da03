//! `opencode.db`. It also holds accounts, so only `session`, `message` and `part` are read.

use std::ops::ControlFlow;
use std::path::Path;

use hookwright_runtime::json;
use rusqlite::{Connection, OpenFlags, Result};

use super::{Header, OpenCode};
use crate::history::transcript::Stream;

pub const MAGIC: &[u8] = b"SQLite format 3\0";

pub struct StoredSession {
    pub id: String,
    pub folder: String,
    pub subagent: bool,
    pub bytes: u64,
}

/// Its sessions, or `None` if the database is some other program's.
pub fn sessions(path: &Path) -> Result<Option<Vec<StoredSession>>> {
    let database = open(path)?;
    if !database.table_exists(None, "part")? {
        return Ok(None);
    }
    let mut query = database.prepare(
        "SELECT id, directory, parent_id IS NOT NULL,
            (SELECT total(octet_length(data)) FROM part WHERE session_id = session.id)
        FROM session",
    )?;
    let rows = query.query_map([], |row| {
        let bytes = row.get::<_, f64>(3)? as u64;
        Ok(StoredSession { id: row.get(0)?, folder: row.get(1)?, subagent: row.get(2)?, bytes })
    })?;
    rows.collect::<Result<_>>().map(Some)
}

pub fn read(path: &Path, id: &str, stream: &mut Stream) -> Result<()> {
    let database = open(path)?;
    let header = "SELECT directory, parent_id, coalesce(permission, '') FROM session WHERE id = ?1";
    let header = database.query_row(header, [id], |row| {
        let permission = json::parse(row.get_ref(2)?.as_bytes()?).unwrap_or_default();
        Ok(Header { id: id.to_owned(), directory: row.get(0)?, parent: row.get(1)?, permission })
    })?;
    let mut reader = OpenCode::start(&header, &mut stream.session);
    let mut messages = database
        .prepare("SELECT id, data FROM message WHERE session_id = ?1 ORDER BY time_created, id")?;
    let mut parts = database.prepare("SELECT data FROM part WHERE message_id = ?1 ORDER BY id")?;
    let mut messages = messages.query([id])?;
    while let Some(message) = messages.next()? {
        let Ok(info) = json::parse(message.get_ref(1)?.as_bytes()?) else {
            stream.skipped.damaged += 1;
            continue;
        };
        reader.enter(info, &mut stream.session);
        let mut parts = parts.query([message.get_ref(0)?.as_str()?])?;
        while let Some(part) = parts.next()? {
            if stream.feed(&mut reader, part.get_ref(0)?.as_bytes()?) == ControlFlow::Break(()) {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn open(path: &Path) -> Result<Connection> {
    let name = path.to_string_lossy();
    // Even a reader would create the write-ahead log. Without one, nobody has the database open.
    let options = if Path::new(&format!("{name}-wal")).exists() { "" } else { "?immutable=1" };
    let escaped = name.replace('%', "%25").replace('?', "%3F").replace('#', "%23");
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{escaped}{options}"), flags)
}
