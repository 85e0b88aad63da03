//! Editing JSON text in place.

use std::ops::Range;

use serde_json::{Value, json};

use super::Invalid;
use super::gaps::{self, Gaps, Slot};
use super::tree::{self, Kind, Node};

/// The text of a JSON object. Comments, trailing commas and a byte-order mark are allowed.
///
/// Values are named by JSON Pointer, as in [`serde_json::Value::pointer`]. New text follows the
/// indentation and line endings around it.
///
/// ```
/// use hookwright_runtime::edit::Document;
///
/// let mut settings = Document::parse(r#"{"deny": ["a"] /* mine */}"#)?;
/// settings.push("/deny", &"b".into())?;
/// assert_eq!(settings.text(), r#"{"deny": ["a", "b"] /* mine */}"#);
/// # Ok::<(), hookwright_runtime::edit::Invalid>(())
/// ```
#[derive(Debug, Clone)]
pub struct Document {
    text: String,
    pub(super) root: Node,
}

impl Document {
    /// A text that holds no value is taken as `{}`.
    pub fn parse(text: &str) -> Result<Self, Invalid> {
        let Some(root) = Node::parse(text)? else {
            let new_line = if gaps::has_comment(text) { "\n" } else { "" };
            return Self::parse(&format!("{text}{new_line}{{}}\n"));
        };
        let document = Self { text: text.to_owned(), root };
        document.expect("", Kind::Object)?;
        Ok(document)
    }

    /// The text with all edits so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The value at `pointer`.
    pub fn get(&self, pointer: &str) -> Option<Value> {
        self.root.at(pointer).map(|node| self.value(node))
    }

    /// Replaces the value at `pointer`, or adds it, with any objects on the way to it.
    pub fn set(&mut self, pointer: &str, value: &Value) -> Result<(), Invalid> {
        let (None, Some((parent, key))) = (self.root.at(pointer), tree::split(pointer)) else {
            let node = self.root.at(pointer).unwrap_or(&self.root);
            let indent = indent_of(&self.text[..node.span.start]);
            let text = self.render(value, self.spans_lines(&self.root).then_some(indent));
            return self.splice(node.span.clone(), &text);
        };
        if self.root.at(parent).is_none() {
            return self.set(parent, &json!({ key: value }));
        }
        self.append(parent, Some(&key), value)
    }

    /// Adds `value` to the end of the list at `pointer`, which is created if need be.
    pub fn push(&mut self, pointer: &str, value: &Value) -> Result<(), Invalid> {
        match self.root.at(pointer) {
            Some(_) => self.append(pointer, None, value),
            None => self.set(pointer, &json!([value])),
        }
    }

    /// Gives the member at `pointer` another name.
    pub fn rename(&mut self, pointer: &str, name: &str) -> Result<(), Invalid> {
        match self.root.at(pointer).and_then(|node| node.key.clone()) {
            Some((_, place)) => self.splice(place, &json!(name).to_string()),
            None => Err(self.fault(&self.root, format!("there is no `{pointer}`"))),
        }
    }

    /// Removes the value at `pointer`, if there is one. Comments around it stay.
    pub fn remove(&mut self, pointer: &str) -> Result<(), Invalid> {
        let Some((parent, index)) = self.locate(pointer) else { return Ok(()) };
        let (gaps, slot) = self.gaps_around(parent, index);
        self.splice(parent.gap(index).start..parent.gap(index + 1).end, &gaps.join(slot))
    }

    /// Like [`remove`](Self::remove), and takes along the lists and objects that held nothing else.
    ///
    /// One that was there, empty, before [`set`](Self::set) or [`push`](Self::push) filled it stays.
    /// It is known by its first item, which those put right against the bracket.
    pub fn prune(&mut self, pointer: &str) -> Result<(), Invalid> {
        let holds_nothing_else = |(parent, _): (&Node, usize)| {
            parent.children.len() == 1 && !parent.gap(0).is_empty() && !self.has_comments(parent)
        };
        match tree::split(pointer) {
            Some((parent, _))
                if !parent.is_empty() && self.locate(pointer).is_some_and(holds_nothing_else) =>
            {
                self.prune(parent)
            }
            _ => self.remove(pointer),
        }
    }

    fn append(&mut self, pointer: &str, key: Option<&str>, value: &Value) -> Result<(), Invalid> {
        let parent = self.expect(pointer, key.map_or(Kind::List, |_| Kind::Object))?;
        let index = parent.children.len();
        let gaps = match &self.text[parent.gap(index)] {
            "" if index == 0 && pointer.is_empty() => {
                Gaps(self.new_line().to_owned() + self.indent_unit(), self.new_line().into())
            }
            _ => self.room_at(parent, index),
        };
        let on_lines = self.spans_lines(if index == 0 { &self.root } else { parent });
        let before = self.text[..parent.gap(index).start].to_owned() + &gaps.0;
        let indent = (on_lines || gaps.0.contains('\n')).then(|| indent_of(&before));
        let name = key.map(|key| format!("{}: ", json!(key))).unwrap_or_default();
        self.insert(parent.gap(index), &gaps, &(name + &self.render(value, indent)))
    }

    /// The gaps that a new item at `index` gets, going by its neighbours.
    pub(super) fn room_at(&self, parent: &Node, index: usize) -> Gaps {
        let count = parent.children.len();
        let model = &self.text[parent.gap(count.saturating_sub(1))];
        let space = gaps::trailing_space(model);
        let space = match (count, space.rfind('\n')) {
            (0, _) if gaps::is_blank(model) => String::new(),
            (0, Some(_)) => space.to_owned() + self.indent_unit(),
            (_, Some(end)) => self.new_line().to_owned() + &space[end + 1..],
            (1, None) if !self.is_minified() => " ".to_owned(),
            _ => space.to_owned(),
        };
        let slot = Slot { first: index == 0, last: index == count };
        Gaps::split(&self.text[parent.gap(index)], slot, &space)
    }

    pub(super) fn gaps_around(&self, parent: &Node, index: usize) -> (Gaps, Slot) {
        let gap = |index| self.text[parent.gap(index)].to_owned();
        let slot = Slot { first: index == 0, last: index + 1 == parent.children.len() };
        (Gaps(gap(index), gap(index + 1)), slot)
    }

    pub(super) fn insert(
        &mut self,
        gap: Range<usize>,
        gaps: &Gaps,
        item: &str,
    ) -> Result<(), Invalid> {
        self.splice(gap, &format!("{}{item}{}", gaps.0, gaps.1))
    }

    /// Every edit comes through here, so none can leave text that does not parse.
    pub(super) fn splice(&mut self, range: Range<usize>, new: &str) -> Result<(), Invalid> {
        *self = Self::parse(&[&self.text[..range.start], new, &self.text[range.end..]].concat())?;
        Ok(())
    }

    pub(super) fn expect(&self, pointer: &str, kind: Kind) -> Result<&Node, Invalid> {
        let found = self.root.at(pointer);
        found.filter(|node| node.kind == kind).ok_or_else(|| {
            let name =
                tree::split(pointer).map_or("the file".into(), |(_, key)| format!("`{key}`"));
            let wanted = if kind == Kind::List { "a list" } else { "an object" };
            self.fault(found.unwrap_or(&self.root), format!("{name} must be {wanted}"))
        })
    }

    pub(super) fn value(&self, node: &Node) -> Value {
        jsonc_parser::parse_to_serde_value(
            &self.text[node.span.clone()],
            &crate::json::WITH_COMMENTS,
        )
        .unwrap_or_default()
    }

    /// Whether a comment stands directly in `node`.
    pub(super) fn has_comments(&self, node: &Node) -> bool {
        (0..=node.children.len()).any(|index| gaps::has_comment(&self.text[node.gap(index)]))
    }

    fn locate(&self, pointer: &str) -> Option<(&Node, usize)> {
        let (parent, step) = tree::split(pointer)?;
        let parent = self.root.at(parent)?;
        Some((parent, parent.index_of(&step)?))
    }

    fn fault(&self, node: &Node, message: String) -> Invalid {
        Invalid { line: self.text[..node.span.start].matches('\n').count() + 1, message }
    }

    /// On lines that start with `indent`, or else on one line.
    fn render(&self, value: &Value, indent: Option<&str>) -> String {
        let pretty = format!("{value:#}");
        let mut lines = pretty.lines();
        let first = lines.next().unwrap_or_default().to_owned();
        lines.fold(first, |text, line| {
            let content = line.trim_start_matches(' ');
            let Some(indent) = indent else { return text + " " + content };
            let depth = (line.len() - content.len()) / 2;
            text + self.new_line() + indent + &self.indent_unit().repeat(depth) + content
        })
    }

    fn spans_lines(&self, node: &Node) -> bool {
        self.text[node.span.clone()].contains('\n')
    }

    fn is_minified(&self) -> bool {
        self.root.children.first().is_some_and(|first| self.text[..first.span.start].ends_with(':'))
    }

    fn new_line(&self) -> &'static str {
        let first_line = self.text.split('\n').next().unwrap_or_default();
        if first_line.ends_with('\r') { "\r\n" } else { "\n" }
    }

    fn indent_unit(&self) -> &str {
        let mut indents = self.text[self.root.span.clone()].lines().map(indent_of);
        indents.find(|indent| !indent.is_empty()).unwrap_or("  ")
    }
}

/// The indentation of the last line of `text`.
fn indent_of(text: &str) -> &str {
    let line = text.rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
