//! Profiling scopes. The engine has no clock, so a scope only tells a host's [`Listener`] when it begins and ends,
//! and nothing that the listener answers reaches the game.

/// Times the rest of the enclosing block under a name, for the debug panels and `--trace`. It makes no heap call,
/// and without the engine's `profiling` feature it compiles to nothing.
///
/// ```
/// use brimful_engine::prelude::*;
///
/// fn flock(cx: &mut Context) {
///     profile!("find neighbours");
///     // ...
/// }
/// ```
#[macro_export]
macro_rules! profile {
    ($name:expr) => {
        let _scope = $crate::debug::Scope::begin($name);
    };
}

/// What a host does at each end of a scope.
pub struct Listener {
    /// Gives the time, in the listener's own unit, unless it does not want this scope.
    pub begin: fn() -> Option<u64>,
    /// Takes the scope's name, and the time that `begin` gave.
    pub end: fn(&'static str, u64),
}

#[cfg(feature = "profiling")]
static LISTENER: once_cell::race::OnceRef<'static, Listener> = once_cell::race::OnceRef::new();

impl Listener {
    /// Whether this build has scopes at all.
    pub const CAN_HEAR: bool = cfg!(feature = "profiling");

    /// Has this hear every scope from now on. As with a logger, only a program's first counts.
    pub fn install(&'static self) {
        #[cfg(feature = "profiling")]
        let _ = LISTENER.set(self);
    }
}

/// A stretch of time that ends when this is dropped. [`profile!`](crate::profile) is the usual way to make one.
#[must_use]
pub struct Scope {
    #[cfg(feature = "profiling")]
    heard: Option<(&'static Listener, &'static str, u64)>,
}

impl Scope {
    /// Starts it.
    #[inline]
    #[cfg_attr(not(feature = "profiling"), expect(unused_variables, reason = "nothing hears the name"))]
    pub fn begin(name: &'static str) -> Self {
        Self {
            #[cfg(feature = "profiling")]
            heard: LISTENER.get().and_then(|listener| Some((listener, name, (listener.begin)()?))),
        }
    }

    /// Ends it before its block does.
    #[inline]
    pub fn end(self) {}
}

#[cfg(feature = "profiling")]
impl Drop for Scope {
    #[inline]
    fn drop(&mut self) {
        if let Some((listener, name, start)) = self.heard {
            (listener.end)(name, start);
        }
    }
}
