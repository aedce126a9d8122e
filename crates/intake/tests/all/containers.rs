use skew_model::Block;

use super::*;

const RECORDS: &[u8] = &[2, 4, 6];

fn sized(bytes: &[u8]) -> Vec<u8> {
    let (mut length, mut out) = (bytes.len() * 2, Vec::new());
    while length >= 0x80 {
        out.push(length as u8 | 0x80);
        length >>= 7;
    }
    [&out, &[length as u8][..], bytes].concat()
}

pub fn container(codec: &str) -> Vec<u8> {
    let stored = match codec {
        "deflate" => miniz_oxide::deflate::compress_to_vec(RECORDS, 6),
        "snappy" => [snap::raw::Encoder::new().compress_vec(RECORDS).unwrap(), vec![0; 4]].concat(),
        _ => RECORDS.into(),
    };
    let header = ["avro.codec", codec, "avro.schema", ORDER].map(|text| sized(text.as_bytes())).concat();
    [b"Obj\x01\x04", &header[..], &[0], &[7; 16], &[6], &sized(&stored), &[7; 16]].concat()
}

#[test]
fn a_container_gives_its_schema_and_first_block() {
    for codec in ["null", "deflate", "snappy"] {
        let opened = open(&[file("v1.avsc", ORDER), file("part-0.avro", container(codec))]);
        assert_eq!(opened.block, Some(Block { version: 1, count: 3, bytes: RECORDS.into() }));
        assert_eq!(json(&only(opened).versions[1].text), json(ORDER));
    }
}

#[test]
fn the_schema_survives_records_that_cannot_be_read() {
    let whole = container("null");
    for (bytes, cause) in [(&container("zstandard")[..], "`zstandard`"), (&whole[..whole.len() - 17], "cut off")] {
        let opened = paste(bytes);
        assert!(opened.block.is_none() && opened.reviews.len() == 1 && opened.problems[0].message.contains(cause));
    }
    assert!(refusal(paste(&whole[..40])).message.contains("header"));
}
