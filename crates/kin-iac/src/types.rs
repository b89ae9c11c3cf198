//! Which resource types hold data, and which are Kubernetes clusters.

use std::collections::HashMap;

use crate::Error;

/// The types whose deletion loses data or a cluster. The default is the built-in table.
///
/// Each line is a class and then Pulumi or Terraform types, separated by spaces; `#` starts a comment. The classes
/// `database`, `bucket`, `disk`, `queue`, `key` and `data` mean data loss, `cluster` marks a Kubernetes cluster, and
/// `stateless` takes a type out. The last mention of a type wins. Letter case does not matter, nor does the part of a
/// Pulumi module after `/`, so `aws:rds:Instance` is `aws:rds/instance:Instance`.
///
/// ```
/// let mut types = kin_iac::TypeTable::default();
/// types.extend("database acme_ledger acme:index:Ledger\nstateless aws_sqs_queue  # ours are scratch space")?;
/// # Ok::<(), kin_iac::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct TypeTable(HashMap<String, Class>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    /// With what it holds, in words.
    Data(&'static str),
    Cluster,
    Stateless,
}

impl Default for TypeTable {
    fn default() -> Self {
        let mut table = Self(HashMap::new());
        table.extend(include_str!("types.txt")).expect("the built-in table is well formed");
        table
    }
}

impl TypeTable {
    /// Adds a user's file. After an error the table is as it was.
    pub fn extend(&mut self, text: &str) -> Result<(), Error> {
        let mut added = Vec::new();
        for (number, line) in (1..).zip(crate::input::lines(text.trim_start_matches('\u{feff}'))) {
            let fail = |problem| Err(Error::malformed(format!("line {number}"), problem));
            let line = line.split_once('#').map_or(line, |(line, _)| line).to_lowercase();
            let words: Vec<_> = line.split(|c: char| c.is_whitespace() || c == ',').filter(|w| !w.is_empty()).collect();
            let Some((class, types)) = words.split_first() else { continue };
            let class = match *class {
                "database" => Class::Data("a database"),
                "bucket" => Class::Data("a bucket's objects"),
                "disk" => Class::Data("a disk"),
                "queue" => Class::Data("a queue's messages"),
                "key" => Class::Data("a key or secret"),
                "data" => Class::Data("what it stores"),
                "cluster" => Class::Cluster,
                "stateless" => Class::Stateless,
                _ => return fail("a line starts with database, bucket, disk, queue, key, data, cluster or stateless"),
            };
            let is_type = |word: &&str| word.contains([':', '_']) && !word.contains(['*', '"', '\'', ';', '[', ']']);
            if types.is_empty() || !types.iter().all(is_type) {
                return fail("expected whole types after the class, such as aws_db_instance or aws:rds:Instance");
            }
            added.extend(types.iter().map(|name| (normalise(name), class)));
        }
        self.0.extend(added);
        Ok(())
    }

    pub(crate) fn class(&self, type_name: &str) -> Class {
        self.0.get(&normalise(type_name)).copied().unwrap_or(Class::Stateless)
    }
}

/// Drops the file name or API version that follows a Pulumi module.
fn normalise(type_name: &str) -> String {
    match (type_name.split_once('/'), type_name.rsplit_once(':')) {
        (Some((module, _)), Some((_, name))) => format!("{module}:{name}").to_lowercase(),
        _ => type_name.to_lowercase(),
    }
}
