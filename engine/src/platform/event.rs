//! Input as a device reports it, before the game's bindings give it a meaning.

/// How many game pads can play at once.
pub const MAX_PADS: usize = 4;

/// Something that the player did. A pad is numbered from 0 to [`MAX_PADS`] - 1: the lowest number that was
/// free when it was plugged in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Event {
    /// A key went down or up. Auto-repeat is not reported.
    Key { key: Key, down: bool },
    /// A mouse button went down or up.
    MouseButton { button: MouseButton, down: bool },
    /// The pointer is now over this pixel of the game's screen. Over the bars it is outside the screen.
    Pointer { x: i16, y: i16 },
    /// A pad's button went down or up.
    PadButton { pad: u8, button: PadButton, down: bool },
    /// A stick (-32767 to 32767, right and down positive) or a trigger (0 to 32767) moved.
    PadAxis { pad: u8, axis: PadAxis, value: i16 },
    /// A pad was plugged in.
    PadAdded { pad: u8 },
    /// A pad was pulled out.
    PadRemoved { pad: u8 },
    /// The window no longer gets the keyboard.
    FocusLost,
    /// The player asked to close the game.
    Quit,
}

/// A key by its place on the keyboard, whatever the layout: its USB HID usage, which is also SDL's scancode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(pub u8);

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as on the device")]
pub enum MouseButton {
    Left,
    Middle,
    Right,
}

/// A button of an Xbox-style pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as on the device")]
pub enum PadButton {
    A,
    B,
    X,
    Y,
    Back,
    Start,
    LeftStick,
    RightStick,
    LeftShoulder,
    RightShoulder,
    Up,
    Down,
    Left,
    Right,
}

/// An axis of an Xbox-style pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as on the device")]
pub enum PadAxis {
    LeftX,
    LeftY,
    RightX,
    RightY,
    LeftTrigger,
    RightTrigger,
}
