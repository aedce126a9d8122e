//! Who deploys first, from the wire answers, and what can be rolled back.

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

/// What a mode takes for granted, as a sentence.
pub(crate) fn assumption(mode: Mode) -> String {
    match assumed_by(mode) {
        Some(Order::ConsumersFirst) => format!("{mode} assumes that every consumer moves first."),
        Some(Order::ProducersFirst) => format!("{mode} assumes that every producer moves first."),
        Some(_) => format!("{mode} assumes that any order works."),
        None => format!("{mode} promises no order."),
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

    /// Such as "v2 fails on v3 data". `plural` is for a `readers` that names several versions.
    pub(crate) fn fate(wire: Wire, readers: &str, plural: bool, writers: &str) -> String {
        let ending = if plural { "" } else { "s" };
        match wire {
            Wire::Safe => format!("{readers} read{ending} {writers} data"),
            Wire::Lossy => format!("{readers} read{ending} {writers} data with some loss"),
            Wire::Unknown => format!("{readers} may or may not read {writers} data"),
            Wire::Misreads => format!("{readers} silently misread{ending} {writers} data"),
            Wire::Fails => format!("{readers} fail{ending} on {writers} data"),
        }
    }

    pub(crate) fn fate_of(&self, reader: usize, writer: usize) -> String {
        let wire = self.wire(reader, writer).unwrap_or(Wire::Unknown);
        Engine::fate(wire, &self.names[reader], false, &self.names[writer])
    }

    pub(crate) fn order_advice(&self, old: usize, new: usize) -> String {
        if let Some(broken) = [old, new].into_iter().find(|&index| self.side(index).is_none()) {
            return format!("The order is unknown until {} parses.", self.names[broken]);
        }
        let (order, mode) = (self.order(old, new), self.review.mode);
        let (backward, forward) = (self.fate_of(new, old), self.fate_of(old, new));
        let advice = match order {
            Order::Any => format!("Deploy in any order: {backward}, and {forward}."),
            Order::ConsumersFirst => format!("Deploy consumers first: {backward}, but {forward}."),
            Order::ProducersFirst => {
                format!("Deploy producers first, and let the old data drain: {forward}, but {backward}.")
            }
            Order::None => format!("No order is safe: {backward}, and {forward}."),
            Order::Unknown => format!("The order is not proved: {backward}, and {forward}."),
        };
        match assumed_by(mode) {
            Some(assumed) if order == Order::Any && assumed != order => {
                format!("{advice} {mode} assumes {}, which is not needed here.", assumed.label())
            }
            Some(assumed) if order != Order::Unknown && assumed != order => {
                format!("{advice} {} That does not hold here.", assumption(mode))
            }
            _ => advice,
        }
    }

    pub(crate) fn rollback_advice(&self, old: usize, new: usize) -> String {
        let (old_name, new_name) = (&self.names[old], &self.names[new]);
        match self.order(old, new) {
            Order::Any => format!("Producers and consumers can go back to {old_name} at any time."),
            Order::ConsumersFirst => format!(
                "Producers can go back to {old_name} at any time; consumers only until {new_name} data is written."
            ),
            Order::ProducersFirst => format!(
                "Consumers can go back to {old_name} at any time; producers only until a consumer is on {new_name}."
            ),
            Order::None => format!("Once {new_name} data is written, neither side can go back safely."),
            Order::Unknown => "No rollback is proved safe.".into(),
        }
    }
}
