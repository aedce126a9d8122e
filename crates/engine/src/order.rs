//! Who is upgraded first, from what happens to real messages, and what can be rolled back.

use skew_model::{Mode, Order, Wire};

use crate::Engine;

/// The order that a mode takes for granted.
pub(crate) fn assumed_by(mode: Mode) -> Option<Order> {
    match (mode.checks_backward(), mode.checks_forward()) {
        (true, true) => Some(Order::Any),
        (true, false) => Some(Order::ConsumersFirst),
        (false, true) => Some(Order::ProducersFirst),
        (false, false) => None,
    }
}

impl Engine {
    pub(crate) fn order(&self, old: usize, new: usize) -> Order {
        let can_read = |reader, writer| self.wire(reader, writer).and_then(Wire::can_read);
        match (can_read(new, old), can_read(old, new)) {
            (Some(true), Some(true)) => Order::Any,
            (Some(true), Some(false)) => Order::ConsumersFirst,
            (Some(false), Some(true)) => Order::ProducersFirst,
            (Some(false), Some(false)) => Order::None,
            _ => Order::Unknown,
        }
    }

    /// Such as "v2 can't read v3 data". `plural` is for a `readers` that names several versions.
    pub(crate) fn fate(wire: Wire, readers: &str, plural: bool, writers: &str) -> String {
        let ending = if plural { "" } else { "s" };
        match wire {
            Wire::Safe => format!("{readers} read{ending} {writers} data"),
            Wire::Lossy => format!("{readers} read{ending} {writers} data with some loss"),
            Wire::Unknown => format!("{readers} may not be able to read {writers} data"),
            Wire::Misreads => format!("{readers} silently misread{ending} {writers} data"),
            Wire::Fails => format!("{readers} can't read {writers} data"),
        }
    }

    pub(crate) fn fate_of(&self, reader: usize, writer: usize) -> String {
        let wire = self.wire(reader, writer).unwrap_or(Wire::Unknown);
        Engine::fate(wire, &self.labels[reader], false, &self.labels[writer])
    }

    pub(crate) fn order_advice(&self, old: usize, new: usize) -> String {
        if let Some(broken) = [old, new].into_iter().find(|&index| !self.parses(index)) {
            return format!("The order is unknown until {} parses.", self.labels[broken]);
        }
        let (order, mode) = (self.order(old, new), self.review.mode);
        let (backward, forward) = (self.fate_of(new, old), self.fate_of(old, new));
        let advice = match order {
            Order::Any => format!("Deploy in any order: {backward}, and {forward}."),
            Order::ConsumersFirst => format!("Upgrade consumers first: {backward}, but {forward}."),
            Order::ProducersFirst => {
                format!("Upgrade producers first, and let consumers finish the old data: {forward}, but {backward}.")
            }
            Order::None => format!("No order is safe: {backward}, and {forward}."),
            Order::Unknown => format!("No order is proved safe: {backward}, and {forward}."),
        };
        let assumed = match (assumed_by(mode), order) {
            (Some(Order::ConsumersFirst), Order::ProducersFirst | Order::None) => "Upgrading consumers first",
            (Some(Order::ProducersFirst), Order::ConsumersFirst | Order::None) => "Upgrading producers first",
            _ => return advice,
        };
        format!("{advice} {assumed}, as {mode} assumes, won't make this safe.")
    }

    pub(crate) fn rollback_advice(&self, old: usize, new: usize) -> String {
        let (old_name, new_name) = (&self.labels[old], &self.labels[new]);
        match self.order(old, new) {
            Order::Any => format!("Producers and consumers can go back to {old_name} at any time."),
            Order::ConsumersFirst => format!(
                "Producers can go back to {old_name} at any time. Consumers can until {new_name} data is written."
            ),
            Order::ProducersFirst => format!(
                "Consumers can go back to {old_name} at any time. Producers can until a consumer runs {new_name}."
            ),
            Order::None => format!("Once {new_name} data is written, neither side can go back safely."),
            Order::Unknown => "No rollback is proved safe.".into(),
        }
    }
}
