//! The progress bar on standard error.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use kin_source::Progress;

/// Shows a bar on a terminal once the work has proved slow.
pub(crate) async fn with_bar<T>(progress: &Progress, work: impl Future<Output = T>) -> T {
    let bar = ProgressBar::no_length();
    let style = ProgressStyle::with_template("reading the cluster {bar:30} {pos}/{len} requests");
    bar.set_style(style.expect("the template is valid"));
    let draw = async {
        tokio::time::sleep(Duration::from_millis(600)).await;
        loop {
            // No request begins while a credential plugin may be prompting.
            if let (ended, begun @ 1..) = progress.counts() {
                bar.set_length(begun);
                bar.set_position(ended);
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    let result = tokio::select! { result = work => result, never = draw => never };
    bar.finish_and_clear();
    result
}
