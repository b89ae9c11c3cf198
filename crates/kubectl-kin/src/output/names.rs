//! Names objects so that what is printed can be typed back.

use std::collections::HashSet;

use kin_core::{Catalog, GroupKind, Ref, kinds};

use super::style::{FAINT, STRONG, paint};

pub(crate) struct Names {
    /// The kinds whose bare name means another group's.
    ambiguous: HashSet<GroupKind>,
}

impl Names {
    pub(crate) fn new(catalog: &Catalog) -> Self {
        Self {
            ambiguous: catalog
                .iter()
                .map(|info| &info.kind)
                .filter(|kind| catalog.is_ambiguous(kind))
                .cloned()
                .collect(),
        }
    }

    pub(crate) fn kind(&self, kind: &GroupKind) -> String {
        if self.ambiguous.contains(kind) { kind.to_string() } else { kind.kind.to_string() }
    }

    /// `Kind/name`, not escaped.
    pub(crate) fn short(&self, object: &Ref) -> String {
        self.prefix_and_name(object).join("")
    }

    /// A resource is named by the type and name that end its URN, or by its address.
    fn prefix_and_name(&self, object: &Ref) -> [String; 2] {
        match object.pulumi_type_and_name() {
            Some((own_type, name)) => [format!("{own_type}::"), name.into()],
            None if kinds::is_resource(&object.kind) => [String::new(), object.name.to_string()],
            None => [format!("{}/", self.kind(&object.kind)), object.name.to_string()],
        }
    }

    /// `Kind/name` with the name in bold, and its namespace unless that is `home`.
    pub(crate) fn painted(&self, object: &Ref, home: &str) -> String {
        let [prefix, name] = self.prefix_and_name(object);
        let mut text = format!("{}{}", super::style::plain(&prefix), paint(STRONG, &name));
        if !object.namespace.is_empty() && object.namespace != home {
            text += &paint(FAINT, &format!(" in {}", object.namespace));
        }
        text
    }
}
