//! Kubernetes quantities, which have many spellings.

use serde_json::Value;

/// In thousandths.
pub(super) fn quantity(value: &Value) -> Option<i128> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let number = text.trim_end_matches(char::is_alphabetic);
    let scale = match &text[number.len()..] {
        "" => 1.0,
        "m" => 1e-3,
        suffix => {
            let (letter, base) = suffix.strip_suffix('i').map_or((suffix, 1000_f64), |letter| (letter, 1024.0));
            let (power, _) =
                (1..).zip(["k", "M", "G", "T", "P", "E"]).find(|(_, one)| one.eq_ignore_ascii_case(letter))?;
            base.powi(power)
        }
    };
    Some((number.parse::<f64>().ok()? * scale * 1000.0).round() as i128)
}
