//! The shape of a rule: what it is, how it is worded and how it is fixed.
