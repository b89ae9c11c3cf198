//! Checks a query string or a tool's arguments against the schema of a question's parameters.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::fault::Fault;

const MAX_REPEATS: usize = 500;
const MAX_VALUE_BYTES: usize = 4096;

/// A JSON Schema for an object of flat values and lists of text.
pub(crate) struct Parameters(pub(crate) Map<String, Value>);

/// Values with the names and types that some [`Parameters`] allow.
#[derive(Default)]
pub(crate) struct Arguments(Map<String, Value>);

impl Parameters {
    pub(crate) fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
        let mut schema = std::mem::take(settings.into_generator().into_root_schema_for::<T>().ensure_object());
        schema.retain(|key, _| key != "$schema" && key != "title");
        schema.insert("additionalProperties".into(), false.into());
        Self(schema)
    }

    pub(crate) fn description(&self) -> String {
        self.0["description"].as_str().unwrap_or("").replace('\n', " ")
    }

    pub(crate) fn each(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0["properties"].as_object().into_iter().flatten()
    }

    pub(crate) fn read_query(&self, query: &str) -> Result<Arguments, Fault> {
        let mut arguments = Arguments::default();
        for (name, text) in form_urlencoded::parse(query.as_bytes()).filter(|(name, _)| name != "token") {
            self.add(&mut arguments, &name, &text)?;
        }
        Ok(arguments)
    }

    /// Reads each value as it would be written in a query, so one subject need not be put in a list.
    pub(crate) fn read_json(&self, values: &Map<String, Value>) -> Result<Arguments, Fault> {
        let mut arguments = Arguments::default();
        for (name, value) in values.iter().filter(|(_, value)| !value.is_null()) {
            for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                self.add(&mut arguments, name, &item.as_str().map_or_else(|| item.to_string(), str::to_owned))?;
            }
        }
        Ok(arguments)
    }

    /// A parameter that is misspelled or given twice is refused: to pass over it would answer another question.
    fn add(&self, Arguments(values): &mut Arguments, name: &str, text: &str) -> Result<(), Fault> {
        let refusal = |problem: String| Fault::bad_request(format!("{name}: {problem}"));
        if name.len().max(text.len()) > MAX_VALUE_BYTES {
            return Err(Fault::bad_request(format!("a parameter is longer than {MAX_VALUE_BYTES} bytes")));
        }
        let Some(schema) = self.0["properties"].get(name) else {
            let known: Vec<_> = self.each().map(|(name, _)| name.as_str()).collect();
            return Err(refusal(format!("no such parameter; there are {}", known.join(", "))));
        };
        let value = typed(schema, text).map_err(|expected| refusal(format!("expected {expected}")))?;
        match values.get_mut(name) {
            Some(Value::Array(items)) if items.len() < MAX_REPEATS => items.push(text.into()),
            Some(Value::Array(_)) => return Err(refusal(format!("given more than {MAX_REPEATS} times"))),
            Some(_) => return Err(refusal("given twice".into())),
            None => drop(values.insert(name.into(), value)),
        }
        Ok(())
    }
}

fn typed(schema: &Value, text: &str) -> Result<Value, &'static str> {
    match schema["type"].as_str() {
        Some("array") => Ok(vec![text].into()),
        Some("integer") => text.parse::<u32>().map(Value::from).map_err(|_| "a whole number"),
        Some("boolean") => match text.to_ascii_lowercase().as_str() {
            "" | "true" | "1" => Ok(true.into()),
            "false" | "0" => Ok(false.into()),
            _ => Err("true or false"),
        },
        _ => Ok(text.into()),
    }
}

impl Arguments {
    pub(crate) fn into_typed<T: DeserializeOwned>(self) -> Result<T, Fault> {
        serde_json::from_value(self.0.into()).map_err(Fault::bad_request)
    }
}
