//! Compares values as Kubernetes quantities, which the API server rewrites: `0.5` is stored as `500m`.

use serde_json::Value;

pub(super) fn is_same_quantity(a: &Value, b: &Value) -> bool {
    amount(a).zip(amount(b)).is_some_and(|(a, b)| (a - b).abs() <= a.abs() * 4.0 * f64::EPSILON)
}

fn amount(value: &Value) -> Option<f64> {
    let Value::String(text) = value else { return value.as_f64() };
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let factor = match &text[number.len()..] {
        "n" => 1e-9,
        "u" => 1e-6,
        "m" => 1e-3,
        "" => 1.0,
        "k" => 1e3,
        "M" => 1e6,
        "G" => 1e9,
        "T" => 1e12,
        "P" => 1e15,
        "E" => 1e18,
        binary => {
            let (_, power) = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().zip(1..).find(|(unit, _)| **unit == binary)?;
            1024f64.powi(power)
        }
    };
    Some(number.parse::<f64>().ok()? * factor)
}
