//! A second implementation to check against: protox's compiler, and prost-reflect's encoder and decoder.

use std::collections::HashMap;

use fastrand::Rng;
use prost::Message;
use prost_reflect::{
    Cardinality, DescriptorPool, DynamicMessage, FieldDescriptor, Kind, MapKey, MessageDescriptor, ReflectMessage,
    Value,
};
use protox::file::{File, FileResolver};

struct OneFile(String);

impl FileResolver for OneFile {
    fn open_file(&self, name: &str) -> Result<File, protox::Error> {
        File::from_source(name, &self.0)
    }
}

pub fn compile(text: &str) -> DescriptorPool {
    let mut compiler = protox::Compiler::with_file_resolver(OneFile(text.into()));
    compiler.open_file("main.proto").unwrap_or_else(|error| panic!("{error} in\n{text}")).descriptor_pool()
}

pub fn random_message(rng: &mut Rng, descriptor: MessageDescriptor) -> DynamicMessage {
    let mut message = DynamicMessage::new(descriptor.clone());
    for field in descriptor.fields() {
        let value = match field.kind() {
            _ if field.cardinality() != Cardinality::Required && rng.usize(..3) == 0 => continue,
            Kind::Message(entry) if field.is_map() => {
                let value = random_value(rng, entry.map_entry_value_field().kind());
                Value::Map(HashMap::from([(MapKey::String("key".into()), value)]))
            }
            kind if field.is_list() => {
                Value::List((0..rng.usize(1..3)).map(|_| random_value(rng, kind.clone())).collect())
            }
            kind => random_value(rng, kind),
        };
        message.set_field(&field, value);
    }
    message
}

fn random_value(rng: &mut Rng, kind: Kind) -> Value {
    let bits = [rng.u64(..), rng.u64(..3), u64::MAX][rng.usize(..3)];
    match kind {
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => Value::I32(bits as i32),
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => Value::I64(bits as i64),
        Kind::Uint32 | Kind::Fixed32 => Value::U32(bits as u32),
        Kind::Uint64 | Kind::Fixed64 => Value::U64(bits),
        Kind::Bool => Value::Bool(rng.bool()),
        Kind::Float => Value::F32(rng.f32()),
        Kind::Double => Value::F64(rng.f64()),
        Kind::String => Value::String((0..rng.usize(..4)).map(|_| rng.char(..)).collect()),
        Kind::Bytes => Value::Bytes(bits.to_le_bytes().to_vec().into()),
        Kind::Enum(it) => Value::EnumNumber(rng.choice(it.values()).unwrap().number()),
        Kind::Message(it) => Value::Message(random_message(rng, it)),
    }
}

/// Whether the reader has all that it requires, and every written field that it knows, under its own name.
pub fn arrived(written: &DynamicMessage, read: &DynamicMessage) -> bool {
    let reader = read.descriptor();
    let is_complete = reader.fields().all(|it| it.cardinality() != Cardinality::Required || read.has_field(&it));
    is_complete
        && written.fields().all(|(field, sent)| {
            match (reader.get_field(field.number()), reader.get_field_by_name(field.name())) {
                (_, Some(namesake)) if namesake.number() != field.number() => false,
                (Some(receiver), _) => same(&field, sent, &receiver, &read.get_field(&receiver)),
                (None, _) => true,
            }
        })
}

fn same(writer: &FieldDescriptor, sent: &Value, reader: &FieldDescriptor, got: &Value) -> bool {
    let integer = |value: &Value| match *value {
        Value::Bool(it) => Some(i128::from(it)),
        Value::I32(it) | Value::EnumNumber(it) => Some(it.into()),
        Value::I64(it) => Some(it.into()),
        Value::U32(it) => Some(it.into()),
        Value::U64(it) => Some(it.into()),
        _ => None,
    };
    let value_of = |map: &FieldDescriptor| map.kind().as_message().unwrap().map_entry_value_field();
    match (sent, got) {
        (Value::List(sent), Value::List(got)) => {
            sent.len() == got.len() && sent.iter().zip(got).all(|(a, b)| same(writer, a, reader, b))
        }
        (Value::Map(sent), Value::Map(got)) => {
            sent.iter().all(|(key, a)| got.get(key).is_some_and(|b| same(&value_of(writer), a, &value_of(reader), b)))
        }
        (Value::Map(sent), Value::List(got)) => sent.len() == got.len(),
        (_, Value::List(got)) => matches!(&got[..], [got] if same(writer, sent, reader, got)),
        (Value::Message(sent), Value::Message(got)) => arrived(sent, got),
        (Value::Message(sent), Value::Bytes(got)) => sent.encode_to_vec() == *got,
        (Value::String(sent), Value::Bytes(got)) => sent.as_bytes() == got,
        (_, &Value::EnumNumber(got)) => {
            let (reader, writer) = (reader.kind().as_enum().unwrap().clone(), writer.kind());
            let name = writer.as_enum().and_then(|it| it.get_value(got)).map(|it| it.name().to_owned());
            let has_moved = name.and_then(|name| reader.get_value_by_name(&name)).is_some_and(|it| it.number() != got);
            integer(sent) == Some(got.into()) && reader.get_value(got).is_some() && !has_moved
        }
        _ => sent == got || integer(sent).is_some() && integer(sent) == integer(got),
    }
}
