//! The engine's serialisable types, as its source documents them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use syn::{Attribute, Expr, ExprLit, Fields, GenericArgument, Item, Lit, LitStr, PathArguments, Type};

/// A field or a variant.
pub struct Member {
    /// As JSON spells it.
    pub key: String,
    pub doc: String,
    /// Its type, or what a variant holds.
    pub types: Vec<Type>,
}

pub struct Definition {
    pub doc: String,
    pub is_enum: bool,
    pub members: Vec<Member>,
}

/// Every public struct with named fields, and every public enum, that derives `Deserialize`.
pub fn definitions() -> BTreeMap<String, Definition> {
    let parse = |(path, text): (PathBuf, String)| {
        syn::parse_file(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display())).items
    };
    let items = crate::files("engine/src", ".rs").into_iter().flat_map(parse);
    let definition = |item| {
        let (name, attributes, is_enum, members) = match item {
            Item::Struct(item)
                if matches!((&item.fields, &item.vis), (Fields::Named(_), syn::Visibility::Public(_))) =>
            {
                let fields = item.fields.iter().map(|field| {
                    member(field.ident.as_ref().unwrap().to_string(), &field.attrs, vec![field.ty.clone()])
                });
                (item.ident, item.attrs, false, fields.collect())
            }
            Item::Enum(item) if matches!(item.vis, syn::Visibility::Public(_)) => {
                let variants = item.variants.iter().map(|variant| {
                    member(
                        snake_case(&variant.ident.to_string()),
                        &variant.attrs,
                        variant.fields.iter().map(|field| field.ty.clone()).collect(),
                    )
                });
                (item.ident, item.attrs, true, variants.collect())
            }
            _ => return None,
        };
        let derives = |attribute: &Attribute| {
            attribute.meta.require_list().is_ok_and(|list| list.tokens.to_string().contains("Deserialize"))
        };
        attributes
            .iter()
            .any(derives)
            .then(|| (name.to_string(), Definition { doc: doc(&attributes), is_enum, members }))
    };
    items.filter_map(definition).collect()
}

fn member(mut key: String, attributes: &[Attribute], types: Vec<Type>) -> Member {
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("serde")) {
        let parsed = attribute.parse_nested_meta(|option| {
            let value = option.value().and_then(|value| value.parse::<LitStr>());
            key = value
                .ok()
                .filter(|_| option.path.is_ident("rename"))
                .map_or(key.clone(), |name| name.value());
            Ok(())
        });
        parsed.unwrap();
    }
    Member { key, doc: doc(attributes), types }
}

/// The first paragraph of a doc comment, without rustdoc's links.
fn doc(attributes: &[Attribute]) -> String {
    let lines =
        attributes.iter().filter_map(|attribute| match &attribute.meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        });
    let text = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join(" ");
    let mut pieces = text.split("`](");
    let unlinked = pieces.next().unwrap_or_default().to_owned()
        + &String::from_iter(pieces.map(|rest| format!("`]{}", rest.split_once(')').unwrap().1)));
    unlinked.replace("[`", "`").replace("`]", "`")
}

fn snake_case(name: &str) -> String {
    let words = name.chars().map(|letter| {
        if letter.is_uppercase() { format!("_{}", letter.to_lowercase()) } else { letter.into() }
    });
    String::from_iter(words).trim_start_matches('_').to_owned()
}

/// A type's own name, and the type that it holds.
pub fn parts(of: &Type) -> (String, Option<&Type>) {
    match of {
        Type::Array(array) => ("array".into(), Some(&array.elem)),
        Type::Path(path) => {
            let last = path.path.segments.last().unwrap();
            let PathArguments::AngleBracketed(arguments) = &last.arguments else {
                return (last.ident.to_string(), None);
            };
            (
                last.ident.to_string(),
                arguments.args.iter().find_map(|argument| {
                    if let GenericArgument::Type(inner) = argument { Some(inner) } else { None }
                }),
            )
        }
        _ => ("array".into(), None),
    }
}
