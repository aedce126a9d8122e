//! The main file's services, with the messages that their methods send.

use prost_types::{MethodDescriptorProto, ServiceDescriptorProto};

use super::{fields::find_type, places::tag, unit::Unit};
use crate::schema::{Body, Method, Schema, Service, TypeId, qualify};

pub(super) fn resolve(schema: &Schema, units: &[Unit]) -> Vec<Service> {
    let places = &units[0].places;
    let service = |(at, proto): (i32, &ServiceDescriptorProto)| {
        let path = [tag::FILE_SERVICE, at];
        let methods = (0..).zip(&proto.method).map(|(nth, it)| {
            method(schema, units, proto.name(), it, &[tag::FILE_SERVICE, at, tag::SERVICE_METHOD, nth])
        });
        Service {
            name: proto.name().into(),
            methods: methods.collect(),
            span: places.span(&path, &[tag::NAME]),
            doc: places.doc(&path),
            options: places.options(&path, tag::SERVICE_OPTIONS),
        }
    };
    (0..).zip(&units[0].proto.service).map(service).collect()
}

fn method(schema: &Schema, units: &[Unit], service: &str, proto: &MethodDescriptorProto, path: &[i32]) -> Method {
    let places = &units[0].places;
    let body = |written: &str, streams, tag| {
        let message = match find_type(schema, units, 0, &schema.main().package, written) {
            Some(TypeId::Message(id)) => Some(id),
            Some(TypeId::Enum(_)) | None => None,
        };
        let type_name = message.map_or(written, |id| &schema.messages[id].head.short_name).into();
        Body { type_name, message, streams, span: places.span(path, &[tag]) }
    };
    Method {
        name: qualify(service, proto.name()),
        request: body(proto.input_type(), proto.client_streaming(), tag::METHOD_REQUEST),
        response: body(proto.output_type(), proto.server_streaming(), tag::METHOD_RESPONSE),
        span: places.span(path, &[]),
        doc: places.doc(path),
        options: places.options(path, tag::METHOD_OPTIONS),
    }
}
