//! What the engine can do with a registered type without knowing it: default it, merge JSON into it, hash it
//! and list the assets that it names.

#![allow(unsafe_code)]

use crate::assets::{AssetId, AssetKind};
use crate::json::{Failed, Mention, Merger, Token, Value, encode};
use core::any::TypeId;
use core::marker::PhantomData;
use core::ptr::NonNull;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Plain data that can be a component, an event or game state. Any type with these traits is one.
pub trait Component: Copy + Default + Serialize + DeserializeOwned + Send + 'static {}

impl<T: Copy + Default + Serialize + DeserializeOwned + Send + 'static> Component for T {}

/// The strictest alignment that a component may have.
pub(super) const MAX_ALIGN: usize = 16;

type Tokens<'a> = &'a mut dyn FnMut(Token<'_>);
type Note<'a> = &'a mut dyn FnMut(Mention<'_>) -> Result<(), Failed>;

/// Every pointer given to these functions is aligned for the type, and all but the first find a value there.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub name: &'static str,
    /// Whether files may name it. The loader alone sets the others.
    pub in_files: bool,
    pub type_id: TypeId,
    pub size: usize,
    pub align: usize,
    pub write_default: unsafe fn(NonNull<u8>),
    pub merge: unsafe fn(NonNull<u8>, &mut Merger<'_>, Value<'_, '_>, Note<'_>) -> Result<(), Failed>,
    pub encode: unsafe fn(NonNull<u8>, Tokens<'_>),
    pub ids: unsafe fn(NonNull<u8>, &mut dyn FnMut(AssetId)),
    #[cfg(feature = "tools")]
    pub form: super::FormFinder,
}

impl Kind {
    pub fn of<T: Component>(name: &'static str) -> Self {
        const { assert!(align_of::<T>() <= MAX_ALIGN, "a component's alignment is at most 16 bytes") };
        Self {
            name,
            in_files: true,
            #[cfg(feature = "tools")]
            form: super::form::form_of::<T>,
            type_id: TypeId::of::<T>(),
            size: size_of::<T>(),
            align: align_of::<T>(),
            // SAFETY: the caller gives room for a `T`.
            write_default: |place| unsafe { place.cast().write(T::default()) },
            merge: |place, merger, value, note| {
                // SAFETY: the caller gives a `T` that nothing else is using.
                let target = unsafe { place.cast::<T>().as_mut() };
                merger.merge(target, value, note).map(|merged| *target = merged)
            },
            // SAFETY: the caller gives a `T` that nothing is changing.
            encode: |place, mut sink| encode(unsafe { place.cast::<T>().as_ref() }, &mut sink),
            ids: |place, each| {
                // SAFETY: as for `encode`.
                let value = unsafe { place.cast::<T>().as_ref() };
                // Inlined, this leaves only the ids, and nothing at all of a type that has none.
                encode(value, &mut |token: Token<'_>| {
                    if let Token::Id(name, hash) = token
                        && let Some(kind) = AssetKind::from_name(name)
                    {
                        each(AssetId { kind, hash });
                    }
                });
            },
        }
    }
}

/// A borrowed value of some registered type.
#[derive(Clone, Copy)]
pub(crate) struct Erased<'a> {
    kind: &'a Kind,
    place: NonNull<u8>,
    borrow: PhantomData<&'a ()>,
}

impl<'a> Erased<'a> {
    /// # Safety
    /// `place` holds a value of `kind`, which nothing changes during `'a`.
    pub(super) unsafe fn new(kind: &'a Kind, place: NonNull<u8>) -> Self {
        Self { kind, place, borrow: PhantomData }
    }

    /// What files call its type, if they can name it.
    #[cfg(feature = "tools")]
    pub fn name_in_files(self) -> Option<&'static str> {
        self.kind.in_files.then_some(self.kind.name)
    }

    pub fn encode(self, sink: &mut dyn FnMut(Token<'_>)) {
        // SAFETY: promised to `new`.
        unsafe { (self.kind.encode)(self.place, sink) }
    }

    /// Every id in the value, in the order of its fields, those that name nothing included.
    pub fn ids(self, each: &mut dyn FnMut(AssetId)) {
        // SAFETY: promised to `new`.
        unsafe { (self.kind.ids)(self.place, each) }
    }
}
