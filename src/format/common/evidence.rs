//! How surely some text without a header is in a format. Each format judges that for itself, and
//! detection weighs the answers.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evidence {
    /// The text fits the format, but could as well be a title, or a line drawn under one.
    Weak,
    /// The text is hardly anything else.
    Strong,
}

impl Evidence {
    pub(crate) fn strong_if(is_sure: bool) -> Evidence {
        if is_sure {
            Evidence::Strong
        } else {
            Evidence::Weak
        }
    }
}
