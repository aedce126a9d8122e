//! The review that a first visit opens on.

use skew_model::{Review, Service, ServiceRole, Version};

const ORDER_ID: &str = r#"{"name": "order_id", "type": "string"}"#;
const DEPOT_CODE: &str = r#"{"name": "depot_code", "type": "string"}"#;
const PRIORITY: &str = r#"{"name": "priority", "type": "int", "default": 0}"#;

pub fn picked_orders() -> Review {
    let versions = [&[ORDER_ID, DEPOT_CODE][..], &[ORDER_ID, DEPOT_CODE, PRIORITY], &[ORDER_ID, PRIORITY]];
    Review {
        subject: Some("picked-orders".into()),
        services: vec![
            Service::new("warehouse", ServiceRole::Producer, "v2"),
            Service { replay_days: Some(7), ..Service::new("stock", ServiceRole::Consumer, "v3") },
            Service { owner: Some("another team".into()), ..Service::new("carrier", ServiceRole::Consumer, "v1") },
        ],
        ..Review::new(versions.map(order_picked).into())
    }
}

fn order_picked(fields: &[&str]) -> Version {
    let fields = fields.join(",\n    ");
    Version::new(format!(
        "{{\n  \"type\": \"record\",\n  \"name\": \"OrderPicked\",\n  \"fields\": [\n    {fields}\n  ]\n}}"
    ))
}

/// Two empty versions: the current schema, and the proposed one.
pub fn blank() -> Review {
    Review::new(vec![Version::default(); 2])
}
