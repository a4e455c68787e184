//! Length-prefixed fields, so that no two lists of fields have the same bytes.

pub fn join(fields: &[&[u8]]) -> Vec<u8> {
    let mut joined = Vec::with_capacity(fields.iter().map(|field| field.len() + 4).sum());
    for field in fields {
        // Every field is bounded far below 4 GiB before it gets here.
        joined.extend((field.len() as u32).to_be_bytes());
        joined.extend(*field);
    }
    joined
}

/// Takes the next field off the front of `rest`.
pub fn take<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, tail) = rest.split_first_chunk()?;
    let (field, tail) = tail.split_at_checked(u32::from_be_bytes(*length) as usize)?;
    *rest = tail;
    Some(field)
}
