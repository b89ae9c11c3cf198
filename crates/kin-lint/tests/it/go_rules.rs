//! Each rule, case by case.

use kin_lint::{Lint, Options, Release, Rule};

use crate::project::Project;

fn lint(release: &str, fields: &str) -> Lint {
    let types = format!(
        "type T struct {{\n{fields}\n}}\ntype Inner struct{{}}\ntype Names []string\ntype Octet byte\ntype Meta = metav1.ObjectMeta\n"
    );
    let mut options = Options::default();
    options.rules = release.parse().unwrap();
    let lint = Project::with_types(&types).try_lint(&["op"], &options).unwrap();
    assert_eq!(lint.warnings, []);
    lint
}

/// The fields of a struct that a rule reports, joined by spaces.
fn reported(rule: Rule, release: &str, fields: &str) -> String {
    let violations = lint(release, fields).violations;
    violations.iter().filter(|v| v.rule == rule).map(|v| v.field.as_str()).collect::<Vec<_>>().join(" ")
}

macro_rules! cases {
    ($rule:ident: $($name:ident: $fields:expr => { $($release:literal: $expected:literal),+ })+) => {$(
        #[test]
        fn $name() {
            $(assert_eq!(reported(Rule::$rule, $release, &$fields), $expected, "with the rules of {}", $release);)+
        }
    )+};
}

cases! { NamesMatch:
    no_json_tag: "A int `yaml:\"a\"`\nB int" => {"1.31": "A B", "1.32": "A B"}
    malformed_tag_counts_as_missing: "A int `json: \"a\"`\nB int `x json:\"b\"`" => {"1.31": "A B", "1.32": "A B"}
    tag_in_an_interpreted_string: r#"A int "x:\"\\\"\" json:\"\x61\"""# => {"1.32": ""}
    dash_tag: "a_b int `json:\"-\"`" => {"1.31": "", "1.32": ""}
    dash_as_a_name: "A int `json:\"-,\"`" => {"1.31": "A", "1.32": "A"}
    empty_name_on_other_than_a_struct: "A int `json:\"\"`\nB Names `json:\",inline\"`\nC **Inner `json:\",omitempty\"`"
        => {"1.31": "", "1.32": "A B C"}
    empty_name_on_a_struct: "*Inner `json:\",inline\"`\nA Inner `json:\"\"`\nB struct{} `json:\"\"`\nMeta `json:\"\"`"
        => {"1.31": "", "1.32": ""}
    metadata_type_named_metadata: "metav1.ObjectMeta `json:\"metadata\"`\nA metav1.ListMeta `json:\"metadata\"`"
        => {"1.31": "", "1.32": ""}
    metadata_type_named_otherwise: "metav1.ObjectMeta `json:\"objectMeta\"`\nA Meta `json:\"a\"`"
        => {"1.31": "", "1.32": "A ObjectMeta"}
    pointer_to_metadata_is_ordinary: "A *metav1.ObjectMeta `json:\"a\"`\nB *metav1.ObjectMeta `json:\"metadata\"`"
        => {"1.31": "", "1.32": "B"}
    other_type_named_metadata: "A Inner `json:\"metadata\"`\nMetadata Inner `json:\"metadata\"`" => {"1.31": "", "1.32": "A"}
    underscore_or_dash: "A_b int `json:\"a_b\"`\nCd int `json:\"c-d\"`" => {"1.31": "A_b Cd", "1.32": "A_b Cd"}
    first_letter_differs: "PodSpec int `json:\"podSpec,omitempty\"`\nX509 int `json:\"x509\"`" => {"1.31": "", "1.32": ""}
    whole_name_is_an_acronym: "UID int `json:\"uid\"`" => {"1.31": "", "1.32": ""}
    acronym_then_a_word: "JSONSpec int `json:\"jsonSpec\"`\nHTTPJSONSpec int `json:\"httpjsonSpec\"`" => {"1.31": "", "1.32": ""}
    acronym_then_no_capital: "CIDRs int `json:\"cidrs\"`\nWWIDs int `json:\"wwids\"`\nHTTP2Port int `json:\"http2Port\"`"
        => {"1.31": "CIDRs HTTP2Port WWIDs", "1.32": "CIDRs HTTP2Port WWIDs"}
    tails_differ: "StorageOS int `json:\"storageos\"`" => {"1.31": "StorageOS", "1.32": "StorageOS"}
    different_words: "LastTerminationState int `json:\"lastState\"`" => {"1.32": "LastTerminationState"}
    wrong_first_letter: "Port int `json:\"Port\"`\nhost int `json:\"host\"`\nÉté int `json:\"été\"`" => {"1.32": "Port host Été"}
}

cases! { ListTypeMissing:
    items_of_a_list_kind_unmarked: "metav1.ListMeta\nItems []Inner" => {"1.31": "", "latest": ""}
    items_of_a_list_kind_marked: "metav1.ListMeta\n// +listType=atomic\nItems []Inner" => {"1.31": "Items", "latest": "Items"}
    items_of_any_other_struct: "Items []Inner" => {"latest": "Items"}
    byte_slices: "A []byte\nB []uint8\nC []int8" => {"1.31": "", "latest": ""}
    other_slices: "A []string\nB [][]byte\nC []*Inner\nD []Octet" => {"1.31": "A B C D", "latest": "A B C D"}
    marked_with_any_value: "// +listType=map\nA []Inner\n//+listType\nB []int\n/*\n  +listType=odd\n*/\nC []int" => {"latest": ""}
    not_quite_slices: "A Names\nB *[]string\nC [3]string\nD map[string][]string" => {"1.31": "", "latest": ""}
    tags_play_no_part: "A []int `json:\"a\" listType:\"map\"`\nB []int `json:\"-\"`" => {"latest": "A B"}
    marker_key_is_exact: "// +listtype=set\nA []int\n// +listType =set\nB []int\n// see +listType=set\nC []int" => {"latest": "A B C"}
    blank_line_detaches_a_marker: "// +listType=set\n\n// A is a list.\nA []int" => {"latest": "A"}
    marker_on_the_same_line: "A []int // +listType=set" => {"latest": "A"}
    marker_trailing_the_line_above: "A int // +listType=set\nB []int\nC int // +listType=set\n// D.\nD []int" => {"latest": "D"}
    block_comments_hide_fields: "/*\nA []int\n}\n*/\n\nB []int" => {"latest": "B"}
}

cases! { OmitemptyMatchCase:
    omitempty_as_it_should_be: "A int `json:\"a,omitempty\"`\nOmitEmpty int `json:\"omitEmpty\"`" => {"1.31": ""}
    omitempty_once_for_each_misspelling: "A int `json:\"a,omitEmpty,string,OMITEMPTY\"`" => {"1.31": "A A", "latest": "A A"}
    omitempty_where_nothing_is_serialized: "A int `json:\"-,omitEmpty\"`\nB int `yaml:\"b,omitEmpty\"`" => {"latest": ""}
}

const TYPE_META: &str = "metav1.TypeMeta `json:\",inline\"`";
const LIST_META: &str = "metav1.ListMeta `json:\"metadata,omitempty\"`";
const ITEMS: &str = "Items []Inner `json:\"items\"`";

cases! { StreamingListTypeFieldOrder:
    standard_order: [TYPE_META, LIST_META, ITEMS].join("\n") => {"1.33": ""}
    two_fields_swapped: [TYPE_META, ITEMS, LIST_META].join("\n") => {"1.32": "", "1.33": "Items ListMeta"}
    all_fields_moved: [ITEMS, TYPE_META, LIST_META].join("\n") => {"1.33": "Items ListMeta TypeMeta"}
    a_fourth_field_makes_it_no_list: [ITEMS, TYPE_META, LIST_META, "A int"].join("\n") => {"1.33": ""}
}

cases! { StreamingListTypeJsonTags:
    standard_json_tags: [TYPE_META, LIST_META, ITEMS].join("\n") => {"1.33": "", "1.37": ""}
    empty_tag_on_type_meta: ["metav1.TypeMeta `json:\"\"`", LIST_META, ITEMS].join("\n") => {"1.36": "TypeMeta", "1.37": ""}
    no_tag_on_type_meta: ["metav1.TypeMeta", LIST_META, ITEMS].join("\n") => {"1.36": "TypeMeta", "1.37": "TypeMeta"}
    type_meta_not_embedded: ["TypeMeta metav1.TypeMeta `json:\",inline\"`", LIST_META, ITEMS].join("\n")
        => {"1.36": "", "1.37": "TypeMeta"}
    other_json_tags: [TYPE_META, "metav1.ListMeta `json:\"metadata\"`", "Items []Inner `json:\"items,omitempty\"`"].join("\n")
        => {"1.32": "", "1.33": "Items ListMeta"}
}

fn with_protobuf(tags: [&str; 3]) -> String {
    let fields = ["metav1.TypeMeta", "metav1.ListMeta", "Items []Inner"].iter().zip(tags);
    fields.map(|(field, tag)| format!("{field} `protobuf:\"{tag}\"`\n")).collect()
}

cases! { StreamingListTypeProtoTags:
    absent_protobuf_tags: [TYPE_META, LIST_META, ITEMS].join("\n") => {"1.33": ""}
    empty_protobuf_tags: with_protobuf(["", "", ""]) => {"1.33": ""}
    standard_protobuf_tags: with_protobuf(["", "bytes,1,opt,name=metadata", "bytes,2,rep,name=items"]) => {"1.33": ""}
    other_protobuf_tags: with_protobuf(["bytes,3", "bytes,2,opt,name=metadata", "bytes,1,rep,name=items"])
        => {"1.32": "", "1.33": "Items ListMeta TypeMeta"}
}

#[test]
fn releases_are_read_as_people_write_them() {
    let read = |text: &str| text.parse::<Release>().ok().map(|release| release.to_string());
    assert_eq!(["1.31", "v1.31", "V1.31.4"].map(read), ["1.31"; 3].map(|text| Some(text.to_owned())));
    assert_eq!(read("latest"), Some(Release::default().to_string()));
    assert_eq!(["1.30", "1.99", "2.31", "31", ""].map(read), [const { None }; 5]);
}

#[test]
fn the_fix_fits_the_field() {
    let fix = |fields| lint("latest", fields).violations.remove(0).fix;
    for (fields, expected) in [
        ("Conditions []metav1.Condition", "add `// +listType=map` and `// +listMapKey=type` if each type is unique"),
        ("A []struct{ Name string `json:\"name\"` }", "add `// +listType=map` and `// +listMapKey=name` if"),
        ("A []struct{ Name string `json:\"name,omitempty\"` }", "add `// +listType=atomic`"),
        ("A []struct{ Name string `json:\"name\"`; Kind string }", "add `// +listType=atomic`"),
        ("A []Inner `patchStrategy:\"merge\" patchMergeKey:\"ip\"`", "add `// +listType=map` and `// +listMapKey=ip`,"),
        ("A []string", "add `// +listType=set` if"),
        ("// +listType=set\n\nA []string", "remove the blank line"),
        ("TLSConfig int", "tag it `json:\"tlsConfig\"`"),
        ("CIDRs int", "give it a CamelCase name"),
        ("Size int `json:\"replicas\"`", "rename the field to Replicas or"),
        ("Size int `json:\",omitempty\"`", "name it in the tag: `json:\"size,omitempty\"`"),
    ] {
        assert!(fix(fields).starts_with(expected), "{fields}: {}", fix(fields));
    }
}
