//! Values that suit a field's name, for example messages.
