//! Markers in comments, and which declaration each belongs to. Mirrors go/parser's comment groups and gengo's
//! `priorCommentLines`.

use std::collections::BTreeMap;

use tree_sitter::Node;

/// The `+key=value` lines of one comment group.
#[derive(Clone, Default)]
pub(super) struct Markers(Vec<(String, String)>);

impl Markers {
    pub(super) fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(found, _)| found == key).map(|(_, value)| value.as_str())
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.values(key).next().is_some()
    }

    fn read(&mut self, comment: &str) {
        let text =
            comment.strip_prefix("//").unwrap_or_else(|| comment.trim_start_matches("/*").trim_end_matches("*/"));
        // gengo trims leading spaces but not tabs.
        for marker in text.lines().filter_map(|line| line.trim_end().trim_start_matches(' ').strip_prefix('+')) {
            let (key, value) = marker.split_once('=').unwrap_or((marker, ""));
            self.0.push((key.into(), value.into()));
        }
    }
}

struct Group {
    first_row: usize,
    last_row: usize,
    end_byte: usize,
    /// Whether it starts on a line of code. Such a group never continues on the next line.
    follows_code: bool,
    markers: Markers,
}

/// A file's comment groups, by the row on which each ends.
pub(super) struct Comments(BTreeMap<usize, Group>);

impl Comments {
    pub(super) fn of(root: Node<'_>, source: &str) -> Self {
        let mut groups: Vec<Group> = Vec::new();
        for comment in descendants(root).filter(|node| node.kind() == "comment") {
            let gap = &source[groups.last().map_or(0, |group| group.end_byte)..comment.start_byte()];
            let first_row = comment.start_position().row;
            let continues = gap.trim().is_empty()
                && groups.last().is_some_and(|group| first_row <= group.last_row + usize::from(!group.follows_code));
            if !continues {
                let follows_code = gap.rsplit('\n').next().is_some_and(|line| !line.trim().is_empty());
                groups.push(Group { first_row, last_row: 0, end_byte: 0, follows_code, markers: Markers::default() });
            }
            let group = groups.last_mut().expect("a group was continued or started");
            (group.last_row, group.end_byte) = (comment.end_position().row, comment.end_byte());
            group.markers.read(&source[comment.byte_range()]);
        }
        Self(groups.into_iter().map(|group| (group.last_row, group)).collect())
    }

    /// The markers of a name on `row`. As in gengo, a comment that trails the line above counts.
    pub(super) fn above(&self, row: usize) -> Markers {
        self.ending(row, 1).map(|group| group.markers.clone()).unwrap_or_default()
    }

    /// The markers that one blank line parts from a name on `row`, or from its comment.
    pub(super) fn detached(&self, row: usize, source_rows: &[&str]) -> Markers {
        let top = self.ending(row, 1).map_or(row, |group| group.first_row);
        let group = self.ending(top, 2).filter(|group| !group.follows_code && source_rows[top - 1].trim().is_empty());
        group.map(|group| group.markers.clone()).unwrap_or_default()
    }

    pub(super) fn anywhere(&self, key: &str, value: &str) -> bool {
        self.0.values().any(|group| group.markers.values(key).any(|found| found == value))
    }

    fn ending(&self, row: usize, rows_before: usize) -> Option<&Group> {
        self.0.get(&row.checked_sub(rows_before)?)
    }
}

/// Every node in source order, without recursion.
pub(super) fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = root.walk();
    std::iter::from_fn(move || {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return None;
                }
            }
        }
        Some(cursor.node())
    })
}
