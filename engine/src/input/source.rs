//! The keys, buttons and sticks that an action can be bound to, and their names in `game.json`.

use crate::json::{Document, Failed, suggest};
use crate::platform::{Key, MouseButton, PadAxis, PadButton};

/// Something that can be pushed, by an amount from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Key(Key),
    Mouse(MouseButton),
    PadButton(PadButton),
    /// A trigger, or a stick in the direction of the sign.
    PadAxis(PadAxis, i8),
}

/// Runs of keys, each from the USB HID usage of its first.
const KEYS: [(u8, &str); 2] = [
    (
        4,
        "a b c d e f g h i j k l m n o p q r s t u v w x y z 1 2 3 4 5 6 7 8 9 0 enter escape backspace tab space \
         minus equals left_bracket right_bracket backslash non_us_hash semicolon apostrophe grave comma period slash \
         caps_lock f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 print_screen scroll_lock pause insert home page_up delete \
         end page_down right left down up num_lock keypad_divide keypad_multiply keypad_minus keypad_plus \
         keypad_enter keypad_1 keypad_2 keypad_3 keypad_4 keypad_5 keypad_6 keypad_7 keypad_8 keypad_9 keypad_0 \
         keypad_period non_us_backslash menu",
    ),
    (224, "left_ctrl left_shift left_alt left_super right_ctrl right_shift right_alt right_super"),
];

const OTHERS: [(&str, Source); 27] = [
    ("mouse.left", Source::Mouse(MouseButton::Left)),
    ("mouse.middle", Source::Mouse(MouseButton::Middle)),
    ("mouse.right", Source::Mouse(MouseButton::Right)),
    ("pad.a", Source::PadButton(PadButton::A)),
    ("pad.b", Source::PadButton(PadButton::B)),
    ("pad.x", Source::PadButton(PadButton::X)),
    ("pad.y", Source::PadButton(PadButton::Y)),
    ("pad.back", Source::PadButton(PadButton::Back)),
    ("pad.start", Source::PadButton(PadButton::Start)),
    ("pad.left_stick", Source::PadButton(PadButton::LeftStick)),
    ("pad.right_stick", Source::PadButton(PadButton::RightStick)),
    ("pad.left_shoulder", Source::PadButton(PadButton::LeftShoulder)),
    ("pad.right_shoulder", Source::PadButton(PadButton::RightShoulder)),
    ("pad.up", Source::PadButton(PadButton::Up)),
    ("pad.down", Source::PadButton(PadButton::Down)),
    ("pad.left", Source::PadButton(PadButton::Left)),
    ("pad.right", Source::PadButton(PadButton::Right)),
    ("pad.left_stick_left", Source::PadAxis(PadAxis::LeftX, -1)),
    ("pad.left_stick_right", Source::PadAxis(PadAxis::LeftX, 1)),
    ("pad.left_stick_up", Source::PadAxis(PadAxis::LeftY, -1)),
    ("pad.left_stick_down", Source::PadAxis(PadAxis::LeftY, 1)),
    ("pad.right_stick_left", Source::PadAxis(PadAxis::RightX, -1)),
    ("pad.right_stick_right", Source::PadAxis(PadAxis::RightX, 1)),
    ("pad.right_stick_up", Source::PadAxis(PadAxis::RightY, -1)),
    ("pad.right_stick_down", Source::PadAxis(PadAxis::RightY, 1)),
    ("pad.left_trigger", Source::PadAxis(PadAxis::LeftTrigger, 1)),
    ("pad.right_trigger", Source::PadAxis(PadAxis::RightTrigger, 1)),
];

impl Source {
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        let run = |(first, names): (u8, &'static str)| {
            names.split(' ').zip(first..).map(|(name, usage)| (name, Self::Key(Key(usage))))
        };
        KEYS.into_iter().flat_map(run).chain(OTHERS)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|&(other, _)| other == name).map(|(_, source)| source)
    }

    /// As [`Source::named`], for a name at `offset` in a file.
    pub fn read(name: &str, document: &Document<'_>, offset: usize) -> Result<Self, Failed> {
        Self::named(name).ok_or_else(|| {
            let nearest = suggest(name, Self::all().map(|(name, _)| name));
            document.fault(offset, format_args!("unknown key or button {name:?}{nearest}"))
        })
    }

    pub fn name(self) -> &'static str {
        Self::all().find(|&(_, other)| other == self).map_or("", |(name, _)| name)
    }

    /// How a frame of input holds it. A key with no name has no number.
    pub fn number(self) -> Option<u8> {
        Self::all().position(|(_, other)| other == self).map(|number| number as u8)
    }

    pub fn numbered(number: u8) -> Option<Self> {
        Self::all().nth(number.into()).map(|(_, source)| source)
    }

    pub fn is_of_pad(self) -> bool {
        matches!(self, Self::PadButton(_) | Self::PadAxis(..))
    }
}

/// Splits `p2.jump` into player 1 and `jump`.
pub(super) fn split_player(name: &str) -> (Option<usize>, &str) {
    match name.as_bytes() {
        [b'p', number @ (b'1'..=b'4'), b'.', ..] => (Some(usize::from(number - b'1')), &name[3..]),
        _ => (None, name),
    }
}
