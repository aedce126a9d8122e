//! Typical next changes to a version, to show what each mode lets through.

use skew_model::{Settings, Side, Variation, text::code};

use super::{Draft, Numbering, free_values};
use crate::{
    roots,
    schema::{Coding, Field, Kind, Label, Message, Schema, Syntax},
};

pub(crate) fn variations(side: Side<Schema>, settings: &Settings) -> Vec<Variation> {
    let Some(root) = roots::of(side.schema, settings).into_iter().find(|it| it.head.file == 0 && side.schema.is_text())
    else {
        return Vec::new();
    };
    let mut varier = Varier { side, root, found: Vec::new() };
    varier.add_and_remove();
    varier.change_fields();
    varier.change_declarations();
    varier.found
}

struct Varier<'a> {
    side: Side<'a, Schema>,
    root: &'a Message,
    found: Vec<Variation>,
}

impl<'a> Varier<'a> {
    fn vary(&mut self, title: String, edit: impl FnOnce(&mut Draft)) {
        let mut draft = Draft::new(self.side, 0);
        edit(&mut draft);
        let text = draft.finish().filter(|text| text != self.side.source.main());
        self.found.extend(text.map(|text| Variation { title, text }));
    }

    fn plain_fields(&self) -> impl DoubleEndedIterator<Item = &'a Field> + use<'a> {
        self.root
            .fields
            .iter()
            .filter(|it| it.oneof.is_none() && !it.is_extension && !matches!(it.kind, Kind::Group(_)))
    }

    fn fresh(&self, wanted: &str) -> (String, i32) {
        let mut numbering = Numbering::new(vec![self.root]);
        (numbering.name(wanted), numbering.number())
    }

    /// A new field takes the number after the highest, so adding one after removing the last reuses its number.
    fn add_and_remove(&mut self) {
        let (root, syntax) = (self.root, self.side.schema.main().syntax);
        let label = syntax.plain_label();
        let additions = [
            (label, "string", "note", "add"),
            (label, "int64", "priority", "add the number"),
            ("required ", "string", "region", "add the required field"),
        ];
        let add = |this: &mut Self, (label, kind, wanted, verb): (&str, &str, &str, &str)| {
            let (name, number) = this.fresh(wanted);
            this.vary(format!("{verb} {}", code(&name)), |draft| {
                draft.add_inside(root.head.span, [format!("{label}{kind} {name} = {number};")])
            });
        };
        add(self, additions[0]);
        if let Some(last) = self.plain_fields().next_back() {
            self.vary(format!("remove {}", code(&last.name)), |draft| draft.remove(last.spans.whole));
            let reserved = format!("reserved {};", last.number);
            self.vary(format!("remove {} and reserve its number", code(&last.name)), |draft| {
                draft.replace(last.spans.whole, reserved)
            });
        }
        add(self, additions[1]);
        if syntax == Syntax::Proto2 {
            add(self, additions[2]);
        }
    }

    fn change_fields(&mut self) {
        let side = self.side;
        let is_plain_int =
            |it: &&Field| matches!(it.kind, Kind::Int(int) if int.coding == Coding::Varint && int.signed);
        if let Some(field) = self.plain_fields().find(is_plain_int) {
            let (verb, kind) = if field.type_name == "int32" { ("widen", "int64") } else { ("narrow", "int32") };
            self.vary(format!("{verb} {} to {}", code(&field.name), code(kind)), |draft| {
                draft.replace(field.spans.kind, kind)
            });
        }
        let Some(field) =
            self.plain_fields().find(|it| it.kind.is_scalar() && !it.is_repeated() && it.default.is_zero())
        else {
            return;
        };
        let (shown, (name, number)) = (code(&field.name), self.fresh(&format!("new_{}", field.name)));
        self.vary(format!("rename {shown} to {}", code(&name)), |draft| draft.replace(field.spans.name, name));
        let kind = if matches!(field.kind, Kind::String | Kind::Bytes) { "int64" } else { "string" };
        let retyped = format!("{}{kind} {} = {};", field.label.prefix(), field.name, field.number);
        self.vary(format!("change {shown} to {}", code(kind)), |draft| draft.replace(field.spans.whole, retyped));
        self.vary(format!("give {shown} the number {number}"), |draft| {
            draft.replace(field.spans.number, number.to_string())
        });
        if !["default", "field_presence"].iter().any(|option| side.source.slice(field.spans.whole).contains(option)) {
            self.vary(format!("make {shown} repeated"), |draft| {
                draft.replace(field.spans.whole, draft.spell(side, field, Label::Repeated, &field.name, field.number))
            });
        }
    }

    fn change_declarations(&mut self) {
        let (root, schema) = (self.root, self.side.schema);
        if let Some(enumeration) =
            root.fields.iter().filter_map(|it| it.kind.enumeration()).find(|it| it.head.file == 0)
            && let Some(number) = free_values(&[enumeration]).next()
        {
            let name = format!("{}_{number}", enumeration.head.name.to_ascii_uppercase());
            let statement = format!("{name} = {number};");
            self.vary(format!("add a value to {}", code(&enumeration.head.name)), |draft| {
                draft.add_inside(enumeration.head.span, [statement])
            });
        }
        if let Some(oneof) = root.oneofs.first() {
            let (name, number) = self.fresh(&format!("other_{}", oneof.name));
            let statement = format!("string {name} = {number};");
            self.vary(format!("add {} to the oneof {}", code(name), code(&oneof.name)), |draft| {
                draft.add_inside(oneof.span, [statement])
            });
        }
        let name = format!("{}Details", root.head.name);
        if schema.message_named(&name).is_none() {
            let (field, number) = self.fresh("details");
            let label = schema.main().syntax.plain_label();
            self.vary(format!("add {}, with a new message type", code(&field)), |draft| {
                draft.add_inside(root.head.span, [format!("{label}{name} {field} = {number};")]);
                draft.append(&format!("message {name} {{\n  {label}string summary = 1;\n}}"));
            });
        }
    }
}
