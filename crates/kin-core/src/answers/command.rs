//! Writes kubectl commands that can be pasted into a POSIX shell, and cannot hit another cluster.

use std::borrow::Cow;

use serde_json::Value;

use crate::base::Ref;
use crate::extract::{inert_json, is_active};
use crate::view::View;

#[derive(Default)]
pub(crate) struct Kubectl {
    /// The flags that name the cluster that answered, each after a space.
    aim: String,
    /// What stands before `kubectl`, for the one thing that no flag can say: a list of kubeconfigs.
    setting: String,
}

impl Kubectl {
    pub(crate) fn new(view: &View<'_>) -> Self {
        let context = view.origin().context.iter().map(|context| format!(" --context {}", quoted(context)));
        // Other files can have a context of the same name.
        let (setting, file) = match view.kubeconfigs() {
            Some(files) if files.contains([':', ';']) => (format!("KUBECONFIG={} ", quoted(files)), None),
            file => (String::new(), file.map(|file| format!("--kubeconfig={file}"))),
        };
        let flags = file.iter().chain(view.kubectl_flags()).map(|flag| format!(" {}", quoted(flag)));
        Self { aim: context.chain(flags).collect(), setting }
    }

    /// For objects of one namespace.
    pub(crate) fn on<'r>(&self, verb: &str, objects: impl IntoIterator<Item = &'r Ref>) -> String {
        let (mut names, mut namespace) = (Vec::new(), "");
        for id in objects {
            names.push(quoted(&format!("{}/{}", id.kind.to_string().to_lowercase(), id.name)).into_owned());
            namespace = &id.namespace;
        }
        self.in_namespace(&format!("{verb} {}", names.join(" ")), namespace)
    }

    /// `words` must be quoted already.
    pub(crate) fn in_namespace(&self, words: &str, namespace: &str) -> String {
        let place = if namespace.is_empty() { String::new() } else { format!(" -n {}", quoted(namespace)) };
        format!("{}kubectl {words}{place}{}", self.setting, self.aim)
    }

    pub(crate) fn patch<'r>(&self, objects: impl IntoIterator<Item = &'r Ref>, patch: &Value) -> String {
        format!("{} --type=merge -p {}", self.on("patch", objects), quoted(&inert_json(&patch.to_string())))
    }
}

/// One word, on one line: a control character is spelled out, since a terminal would obey it even within quotes.
pub(crate) fn quoted(text: &str) -> Cow<'_, str> {
    if !text.is_empty() && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_./:@=,".contains(letter)) {
        return text.into();
    }
    let spell = |letter: char| match letter {
        '\'' => r"'\''".into(),
        _ if is_active(letter) => letter.escape_default().to_string(),
        _ => letter.to_string(),
    };
    format!("'{}'", text.chars().map(spell).collect::<String>()).into()
}
