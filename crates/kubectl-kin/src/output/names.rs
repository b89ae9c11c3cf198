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

    /// What a run of folded rows consists of, not escaped.
    pub(crate) fn sort_of(&self, object: &Ref) -> String {
        resource_sort(object).map_or_else(|| self.kind(&object.kind), String::from)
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

/// All resources of a state have one kind. They are alike by their Pulumi type, or as instances of one address.
pub(crate) fn resource_sort(object: &Ref) -> Option<&str> {
    let instances = object.name.strip_suffix(']').and_then(|name| name.rsplit_once('['));
    let address = instances.map_or(object.name.as_str(), |(address, _key)| address);
    kinds::is_resource(&object.kind).then(|| object.pulumi_type_and_name().map_or(address, |(own_type, _)| own_type))
}
