use crate::{sprite_at, usage};
use brimful_engine::memory::Region;
use brimful_engine::prelude::*;
use brimful_engine::world::Random;
use brimful_testkit::{Fixture, screen};
use serde_json::{Value, json};

const RED: Color = Color::hex(0xff0000);

fn shown(transform: Value, sprite: Value) -> Vec<String> {
    let mut entity = sprite_at("flag", [0.0, 0.0], sprite);
    entity["components"]["transform"] = transform;
    screen(
        &mut Fixture::new(6, 4).picture("sprites/flag.png", &["RGY", "B  "]).entities(json!([entity])).boot(),
    )
}

fn painted(size: [u16; 2], paint: impl Fn(&mut Canvas<'_>) + 'static) -> Vec<String> {
    screen(
        &mut Fixture::new(size[0], size[1]).boot_with(|game| _ = game.draw(move |_, canvas| paint(canvas))),
    )
}

#[test]
fn flips_turns_and_scales_go_about_the_pivot() {
    let at = json!({"position": [3, 2]});
    assert_eq!(shown(at.clone(), json!({})), ["......", "......", "...RGY", "...B.."]);
    assert_eq!(shown(at.clone(), json!({"flip_x": true})), ["......", "......", "YGR...", "..B..."]);
    assert_eq!(shown(at.clone(), json!({"flip_y": true})), ["...B..", "...RGY", "......", "......"]);
    assert_eq!(shown(at, json!({"pivot": null})), ["......", ".RGY..", ".B....", "......"]);
    assert_eq!(
        shown(json!({"position": [3, 1], "rotation": 90}), json!({})),
        ["......", ".BR...", "..G...", "..Y..."]
    );
    assert_eq!(
        shown(json!({"position": [-1, 0], "scale": [2, 2]}), json!({})),
        ["RGGYY.", "RGGYY.", "B.....", "B....."]
    );
    assert_eq!(shown(json!({"scale": [2.5, 1]}), json!({}))[0], "RRGGGY");
}

#[test]
fn an_upright_sprite_makes_the_same_quad_with_a_parent_as_without() {
    let mut random = Random::new(5);
    let mut sprite = |_| {
        let mut pick = |choices: &[f32]| choices[random.between(0.0..choices.len() as f32) as usize];
        let mut pair = |choices: &[f32]| [pick(choices), pick(choices)];
        let position = pair(&[-1e30, -3e6, -2.5, -0.5, 0.0, 0.5, 1e-9, 3.3, 7.75, 9.5, 1e7]);
        let transform = json!({"position": position, "scale": pair(&[1.0, 1.0, -1.0, 2.0, 0.3, 0.0])});
        let [flip_x, flip_y] = pair(&[0.0, 1.0]).map(|flip| flip == 1.0);
        let sprite =
            json!({"image": "flag", "flip_x": flip_x, "flip_y": flip_y, "pivot": pair(&[0.0, 0.4, 1.0])});
        json!({"components": {"transform": transform, "sprite": sprite}})
    };
    let alone = Vec::from_iter((0..1500).map(&mut sprite));
    let mut children = alone.clone();
    children.iter_mut().for_each(|child| child["parent"] = json!("root"));
    children.push(json!({"name": "root"}));
    let [alone, children] = [alone, children].map(|entities| {
        let fixture =
            Fixture::new(9, 9).picture("sprites/flag.png", &["RGY", "B  "]).entities(entities.into());
        fixture.boot().engine.draw(1.0, |list| list.quads.to_vec())
    });
    assert!(alone.len() > 100, "only {} were on the screen", alone.len());
    assert_eq!(alone, children);
}

#[test]
fn every_pixel_takes_the_texel_under_its_centre() {
    let mut random = Random::new(3);
    for case in 0..300 {
        let mut signed = |range| random.between(range) * if random.chance(0.5) { -1.0 } else { 1.0 };
        let (position, scale) =
            (vec2(signed(0.0..30.0), signed(0.0..30.0)) + 20.0, vec2(signed(0.2..4.0), signed(0.2..4.0)));
        let transform = Transform {
            position,
            scale: if case % 5 == 0 { Vec2::ONE } else { scale },
            rotation: signed(0.0..360.0) * (case % 2) as f32,
        };
        let fixture = Fixture::new(40, 40)
            .painted("sprites/grid.png", [13, 9], |x, y| Color::hex(0x800000 | x << 8 | y));
        let mut console = fixture
            .entities(json!([{"components": {"transform": transform, "sprite": {"image": "grid"}}}]))
            .boot();
        for (index, &pixel) in console.draw().iter().enumerate() {
            let center = vec2((index % 40) as f32, (index / 40) as f32) + 0.5;
            let texel = transform.affine().inverse().transform_point2(center) + vec2(6.5, 4.5);
            let inside = texel.min_element() >= 0.0 && texel.cmplt(vec2(13.0, 9.0)).all();
            let expected = if inside {
                Color::hex(0x800000 | (texel.x as u32) << 8 | texel.y as u32)
            } else {
                Color::BLACK
            };
            assert!(
                pixel == expected || (texel - texel.round()).abs().min_element() < 0.002,
                "{transform:?} at {center}"
            );
        }
    }
}

#[test]
fn absurd_transforms_are_clipped() {
    let numbers = [0.0, 1e-30, -1e-4, 1.0, 45.0, -3e5, 1e30, f32::MAX, f32::NEG_INFINITY, f32::NAN];
    let fixture = Fixture::new(300, 200)
        .painted("sprites/long.png", [8192, 1], |_, _| RED)
        .config("preload", json!(["sprites/long.png"]));
    let mut console = fixture.config("memory", json!({"frame": "64 MiB"})).boot_with(|game| {
        game.draw(move |view, canvas| {
            let [a, b, c] = [1, 10, 100].map(|place| numbers[view.ticks() as usize / place % 10]);
            canvas.sprite(
                &Sprite::new("long"),
                Transform { position: vec2(a, 9.0), rotation: b, scale: vec2(c, 1.0) },
            );
            canvas.sprite(
                &Sprite::new("long"),
                Transform { position: vec2(99.0, 99.0), rotation: a, scale: vec2(b, c) },
            );
            canvas.line(vec2(a, b), vec2(c, 5.0), RED);
            canvas.thick_line(vec2(a, 5.0), vec2(9.0, b), c, RED);
            canvas.rect_outline(vec2(a, b), vec2(c, a), RED);
            canvas.circle(vec2(a, b), c, RED);
            canvas.circle_outline(vec2(a, b), c, RED);
            canvas.triangle([vec2(a, b), vec2(b, c), vec2(c, a)], RED);
        });
    });
    for _ in 0..1000 {
        console.engine.draw(1.0, |list| {
            for quad in list.quads {
                let bounds = quad.bounds;
                assert!(
                    bounds.left < bounds.right
                        && bounds.right <= 300
                        && bounds.top < bounds.bottom
                        && bounds.bottom <= 200
                );
                let reach = |axis: usize, across: u16, down: u16| {
                    i64::from(quad.origin[axis])
                        + i64::from(quad.step_x[axis]) * i64::from(across)
                        + i64::from(quad.step_y[axis]) * i64::from(down)
                };
                let (across, down) = (bounds.right - bounds.left - 1, bounds.bottom - bounds.top - 1);
                let corners = (0..2).flat_map(|axis| {
                    [reach(axis, across, 0), reach(axis, 0, down), reach(axis, across, down)]
                });
                assert!(corners.into_iter().all(|texel| i32::try_from(texel).is_ok()), "{quad:?}");
            }
        });
        console.run(1);
    }
}

#[test]
fn sprites_draw_by_layer_then_y_where_asked_then_creation() {
    let top = |y_sort: Value, sprites: [(&str, f32, i16); 2]| {
        let entities = sprites.map(|(image, y, layer)| sprite_at(image, [0.0, y], json!({"layer": layer})));
        let fixture =
            Fixture::new(1, 1).picture("sprites/r.png", &["R"; 4]).picture("sprites/g.png", &["G"; 4]);
        screen(&mut fixture.json("scenes/main.json", json!({"y_sort": y_sort, "entities": entities})).boot())
            .concat()
    };
    assert_eq!(top(json!([]), [("r", 0.0, 0), ("g", -2.0, 0)]), "G");
    assert_eq!(top(json!([]), [("r", 0.0, 0), ("g", 0.0, -1)]), "R");
    assert_eq!(top(json!([0]), [("r", -1.0, 0), ("g", -2.0, 0)]), "R");
    assert_eq!(top(json!([0]), [("r", -1.0, 0), ("g", -1.0, 0)]), "G");
}

#[test]
fn a_later_entity_is_in_front_even_in_an_earlier_slot() {
    let fixture = Fixture::new(1, 1).picture("sprites/r.png", &["R"]).picture("sprites/g.png", &["G"]);
    let mut console =
        fixture.entities(["g", "r"].map(|image| sprite_at(image, [0.0, 0.0], json!({}))).into()).boot();
    let cx = console.context();
    let (first, &sprite) = cx.query_mut::<(Entity, &Sprite)>().next().unwrap();
    cx.despawn(first);
    cx.world.spawn((sprite,)).unwrap();
    assert_eq!(screen(&mut console), ["G"]);
}

#[test]
fn tints_and_blends_follow_the_integer_rules() {
    let over_blue = |sprite: Value| {
        let scene = json!({"background": "#0040ff", "entities": [sprite_at("white", [0.0, 0.0], sprite)]});
        Fixture::new(1, 1).picture("sprites/white.png", &["W"]).json("scenes/main.json", scene).boot().draw()
            [0]
    };
    assert_eq!(over_blue(json!({"tint": "#ff000080"})), Color::hex(0x80207f));
    assert_eq!(over_blue(json!({"tint": "#80e010", "blend": "add"})), Color::hex(0x80ffff));
    assert_eq!(over_blue(json!({"visible": false})), Color::hex(0x0040ff));
}

#[test]
fn shapes_cover_the_pixels_that_one_expects() {
    assert_eq!(
        painted([5, 3], |canvas| canvas.rect(vec2(3.0, 1.0), vec2(-2.0, 9.0), RED)),
        [".....", ".RR..", ".RR.."]
    );
    assert_eq!(
        painted([5, 3], |canvas| canvas.rect_outline(Vec2::ZERO, vec2(4.0, 3.0), RED)),
        ["RRRR.", "R..R.", "RRRR."]
    );
    assert_eq!(
        painted([5, 3], |canvas| canvas.line(Vec2::ZERO, vec2(2.0, 2.0), RED)),
        ["R....", ".R...", "..R.."]
    );
    assert_eq!(painted([5, 2], |canvas| canvas.line(vec2(3.0, 1.0), Vec2::ZERO, RED)), ["RR...", "..RR."]);
    assert_eq!(painted([3, 2], |canvas| canvas.line(vec2(-1e6, 1.0), vec2(1e6, 1.0), RED)), ["...", "RRR"]);
    assert_eq!(
        painted([5, 4], |canvas| canvas.thick_line(vec2(1.0, 2.0), vec2(4.0, 2.0), 2.0, RED)),
        [".....", ".RRR.", ".RRR.", "....."]
    );
    assert_eq!(
        painted([4, 4], |canvas| canvas.circle(vec2(2.0, 2.0), 2.0, RED)),
        [".RR.", "RRRR", "RRRR", ".RR."]
    );
    assert_eq!(
        painted([4, 3], |canvas| canvas.triangle([Vec2::ZERO, vec2(3.2, 0.0), vec2(0.0, 3.2)], RED)),
        ["RRR.", "RR..", "R..."]
    );
}

#[test]
fn debug_shapes_are_in_the_world_and_last_one_tick() {
    let camera = json!([{"components": {"transform": {"position": [12, 1]}, "camera": {}}}]);
    let mut console = Fixture::new(4, 2).entities(camera).boot_with(|game| {
        game.system(|cx| {
            (0..1)
                .filter(|&tick| tick == cx.ticks())
                .for_each(|_| cx.debug.line(vec2(11.0, 0.0), vec2(12.0, 0.0), RED))
        });
    });
    console.run(1);
    assert_eq!([screen(&mut console), screen(&mut console)], [[".RR.", "...."]; 2]);
    console.run(1);
    assert_eq!(screen(&mut console), ["....", "...."]);
}

#[test]
fn code_makes_textures_that_scenes_name_and_rewrites_them_in_place() {
    let fixture = Fixture::new(3, 1).entities(json!([
        sprite_at("made", [0.0, 0.0], json!({})),
        sprite_at("mask", [2.0, 0.0], json!({"tint": "#00ff00"}))
    ]));
    let mut console = fixture.boot_with(|game| {
        game.textures(|textures| {
            textures.set("made", [2, 1], Format::Rgba, &[255, 0, 0, 255, 9, 9, 9, 0]).unwrap();
            textures.set("mask", [1, 1], Format::Alpha, &[255]).unwrap();
        });
    });
    assert_eq!(screen(&mut console), ["R.G"]);
    let marks = console.engine.marks();
    console.context().textures().set("made", [2, 1], Format::Rgba, &[255; 8]).unwrap();
    assert!(console.context().textures().set("made", [2, 2], Format::Rgba, &[255; 8]).is_err());
    assert_eq!((screen(&mut console), console.engine.marks()), (vec!["WWG".into()], marks));
}

#[test]
fn a_full_draw_list_names_a_size_that_holds_it() {
    let fixture = Fixture::new(9, 1)
        .picture("sprites/r.png", &["R"])
        .entities((0..9).map(|x| sprite_at("r", [x as f32, 0.0], json!({}))).collect());
    let mut short = fixture.clone().config("memory", json!({"frame": 200})).boot();
    assert_ne!(screen(&mut short), ["RRRRRRRRR"]);
    let needed = usage(&short, Region::Frame).shortfall().unwrap().needed;
    assert_eq!(screen(&mut fixture.config("memory", json!({"frame": needed})).boot()), ["RRRRRRRRR"]);
}
