//! What is known about a value without running the script.

/// Stands in a [`Value::Text`] for a part that is not known.
pub const HOLE: char = '\u{fffc}';

/// Values with more parts than this are forgotten, which bounds the work on any script.
const MAX_PARTS: usize = 400;
const MAX_TEXT: usize = 64 << 10;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Unknown,
    /// Worked out from the event in some way.
    Derived,
    /// True or filled when the event fits one of the script's patterns.
    Match,
    /// The field of the event at this path. The empty path is all of it, as text or parsed.
    Event(Vec<String>),
    /// No output at all, or JavaScript's `undefined`.
    Nothing,
    Null,
    Bool(bool),
    Number(i64),
    Text(String),
    Object(Object),
    /// A list in JSON text.
    List,
    /// One of two, depending on a condition.
    Either(Box<Either>),
    /// A name that the script did not define, such as `sys.stdin`.
    Outside(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Object {
    pub members: Vec<(String, Value)>,
    /// It may have more members than these.
    pub open: bool,
    /// What tells apart a program's own objects. It is gone once one is turned into JSON.
    pub identity: Option<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Either {
    pub condition: Condition,
    pub then: Value,
    pub otherwise: Value,
}

/// What a branch depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    /// The event fits a pattern.
    Matched,
    /// It does not.
    Unmatched,
    /// Something else about the event.
    Tested,
    /// Nothing that tells one ordinary call from another: a loop, or that a field is there.
    Routine,
    /// The script itself failed.
    Rescue,
    Other,
}

impl Condition {
    pub fn opposite(self) -> Self {
        if self == Self::Matched { Self::Unmatched } else { self }
    }

    pub fn is_on_event(self) -> bool {
        matches!(self, Self::Matched | Self::Unmatched | Self::Tested)
    }
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn whole_event() -> Self {
        Self::Event(Vec::new())
    }

    pub fn is_whole_event(&self) -> bool {
        matches!(self, Self::Event(path) if path.is_empty())
    }

    pub fn either(condition: Condition, then: Self, otherwise: Self) -> Self {
        if then == otherwise {
            return then;
        }
        Self::Either(Box::new(Either { condition, then, otherwise })).bounded()
    }

    /// Text made of `parts`. One part alone keeps what it is.
    pub fn joined(mut parts: Vec<Self>) -> Self {
        parts.retain(|part| !matches!(part, Self::Text(text) if text.is_empty()));
        if parts.iter().filter(|part| !part.is_blank()).count() == 1
            && let Some(at) = parts.iter().position(|part| !part.is_blank() && !part.is_plain())
        {
            return parts.swap_remove(at);
        }
        Self::Text(parts.iter().map(Self::spelt).collect()).bounded()
    }

    /// `template` with each of its holes filled by one of `values`.
    pub fn filled(template: &str, values: Vec<Self>) -> Self {
        let mut values = values.into_iter();
        let parts = template.split(HOLE).flat_map(|text| [Some(Self::text(text)), values.next()]);
        Self::joined(parts.flatten().collect())
    }

    /// What `printf` makes of `format` and `values`.
    pub fn formatted(format: &str, values: Vec<Self>) -> Self {
        let pieces = format.split("\\\\").map(|it| it.replace("\\n", "\n").replace("\\\"", "\""));
        let unescaped = pieces.collect::<Vec<_>>().join("\\");
        let holes = ["%s", "%d", "%b", "%q"].iter();
        let template =
            holes.fold(unescaped, |text, hole| text.replace(hole, HOLE.encode_utf8(&mut [0; 4])));
        let missing = std::iter::repeat_n(Self::Unknown, template.matches(HOLE).count());
        let values = values.into_iter().chain(missing.clone()).take(missing.len());
        Self::filled(&template, values.collect())
    }

    /// The result of an operation on `operands` about which nothing else is known.
    pub fn from_operands<'a>(operands: impl IntoIterator<Item = &'a Self>) -> Self {
        if operands.into_iter().any(Self::is_from_event) { Self::Derived } else { Self::Unknown }
    }

    pub fn into_json(self) -> Self {
        match self {
            Self::Object(object) => Self::Object(Object { identity: None, ..object }),
            Self::Either(it) => {
                Self::either(it.condition, it.then.into_json(), it.otherwise.into_json())
            }
            other => other,
        }
    }

    pub fn identity(&self) -> Option<usize> {
        if let Self::Object(object) = self { object.identity } else { None }
    }

    /// Puts `new` wherever the object with this `identity` stands.
    pub fn replace(&mut self, identity: usize, new: &Self) {
        match self {
            Self::Object(it) if it.identity == Some(identity) => *self = new.clone(),
            Self::Object(it) => it.members.iter_mut().for_each(|it| it.1.replace(identity, new)),
            Self::Either(it) => {
                it.then.replace(identity, new);
                it.otherwise.replace(identity, new);
            }
            _ => {}
        }
    }

    pub fn bounded(self) -> Self {
        let too_long = matches!(&self, Self::Text(text) if text.len() > MAX_TEXT);
        if too_long || self.parts() > MAX_PARTS { Self::from_operands([&self]) } else { self }
    }

    fn parts(&self) -> usize {
        1 + match self {
            Self::Object(object) => object.members.iter().map(|(_, value)| value.parts()).sum(),
            Self::Either(either) => either.then.parts() + either.otherwise.parts(),
            _ => 0,
        }
    }

    fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }

    fn is_plain(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Number(_))
    }

    /// As text, with a [`HOLE`] for what is not known.
    pub fn spelt(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) => number.to_string(),
            _ => HOLE.into(),
        }
    }

    /// The text, if all of it is known.
    pub fn known(&self) -> Option<&str> {
        if let Self::Text(text) = self { (!text.contains(HOLE)).then_some(text) } else { None }
    }

    /// Each value that this one may be.
    pub fn options(&self) -> Vec<&Self> {
        match self {
            Self::Either(either) => [either.then.options(), either.otherwise.options()].concat(),
            _ => vec![self],
        }
    }

    pub fn may_be(&self, text: &str) -> bool {
        self.options().iter().any(|option| option.known() == Some(text))
    }

    /// What it is for an event that fits none of the script's patterns.
    pub fn when_unmatched(&self) -> &Self {
        match self {
            Self::Either(it) if it.condition == Condition::Matched => it.otherwise.when_unmatched(),
            _ => self,
        }
    }

    pub fn is_from_event(&self) -> bool {
        match self {
            Self::Derived | Self::Match | Self::Event(_) => true,
            Self::Either(it) => {
                it.condition.is_on_event()
                    || it.then.is_from_event()
                    || it.otherwise.is_from_event()
            }
            _ => false,
        }
    }
}

impl Object {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.members.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn set(&mut self, key: &str, value: Value) {
        self.members.retain(|(name, _)| name != key);
        self.members.push((key.into(), value));
    }

    /// Like [`set`](Self::set), with a key that may not be known.
    pub fn insert(&mut self, key: &Value, value: Value) {
        match key.known() {
            Some(key) => self.set(key, value),
            None => self.open = true,
        }
    }

    /// Takes in the members of `other`, as `{...other}` does.
    pub fn spread(&mut self, other: Value) {
        let Value::Object(other) = other else { return self.open = true };
        self.open |= other.open;
        other.members.into_iter().for_each(|(key, value)| self.set(&key, value));
    }
}
