//! Which list type to suggest. Go types and schemas share the reasoning and differ in spelling.

/// What is known about a list's entries.
pub(crate) enum Entries {
    /// Objects that a patch strategy already merges on this key.
    MergedOn(String),
    /// Scalars that a patch strategy already merges.
    MergedScalars,
    /// Objects that all have this scalar field, which looks like their identity.
    IdentifiedBy(&'static str),
    Scalars,
    /// The list lies within an atomic list or map, so it is never owned apart from it.
    InsideAtomic,
    Other,
}

#[derive(Clone, Copy)]
pub(crate) enum Spelling {
    GoMarker,
    SchemaExtension,
}

/// The field that would key a list of this name. Only the conventional ones: any other would be a guess.
pub(crate) fn conventional_key(list_name: &str, entries_have: impl Fn(&str) -> bool) -> Option<&'static str> {
    if list_name.to_ascii_lowercase().ends_with("conditions") {
        return Some("type");
    }
    // References to objects repeat a name across kinds and namespaces.
    (!entries_have("kind") && !entries_have("namespace")).then_some("name")
}

impl Entries {
    pub(crate) fn fix(&self, spelling: Spelling) -> String {
        let list_type = |value: &str| match spelling {
            Spelling::GoMarker => format!("`// +listType={value}`"),
            Spelling::SchemaExtension => format!("`x-kubernetes-list-type: {value}`"),
        };
        let keyed = |key: &str| match spelling {
            Spelling::GoMarker => format!("{} and `// +listMapKey={key}`", list_type("map")),
            Spelling::SchemaExtension => format!("{} and `x-kubernetes-list-map-keys: [{key}]`", list_type("map")),
        };
        let (atomic, set) = (list_type("atomic"), list_type("set"));
        match self {
            Self::MergedOn(key) => format!("add {}, to match its patch strategy", keyed(key)),
            Self::MergedScalars => format!("add {set}, to match its patch strategy"),
            Self::IdentifiedBy(key) => format!("add {} if each {key} is unique, else `atomic`", keyed(key)),
            Self::Scalars => format!("add {set} if values are unique and unordered, else `atomic`"),
            Self::InsideAtomic => format!("add {atomic}; it cannot be shared while what holds it is atomic"),
            Self::Other => format!("add {atomic}, or to share it `map` with keys that are required or defaulted"),
        }
    }
}
