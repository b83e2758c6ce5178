//! Profiling scopes, traces, and what the panels read.

use crate::*;
use brimful_engine::platform::Source;

#[test]
fn the_stacks_give_back_the_pixels_that_were_stored() {
    for indexed in [false, true] {
        let text = json!({"components": {"transform": {}, "text": {"value": "ab"}}});
        let game = Fixture::new(32, 16)
            .picture("sprites/flag.png", &["RGRGRGRG"; 8])
            .config("indexed", indexed.into());
        let mut console = game.entities(json!([{"components": {"sprite": sprite("flag")}}, text])).boot();
        console.draw();
        let mut stored = [Vec::new(), Vec::new()];
        for (stack, stored) in [Source::Sprites, Source::Text].into_iter().zip(&mut stored) {
            console.engine.stored_textures(stack, |texture| stored.push(texture));
        }
        let [flag] = stored[0][..] else { panic!("there should be one picture") };
        assert!(flag.colors().eq([Color::hex(0xff0000), Color::hex(0x00ff00)].repeat(32)));
        assert_eq!(console.engine.assets().texture_name(flag.key).as_deref(), Some("flag"));
        assert_eq!(
            stored[1].iter().filter(|glyph| glyph.colors().any(|color| color == Color::WHITE)).count(),
            2
        );
    }
}

#[cfg(feature = "editor")]
mod scopes {
    use crate::*;
    use brimful_host::Profiler;
    use brimful_testkit::{brimful, heap_calls_in};

    fn thinks(cx: &mut Context) {
        profile!("outer");
        for _ in 0..2 {
            profile!("inner");
            cx.random().below(6);
        }
    }

    #[test]
    fn scopes_nest_in_their_system_and_change_nothing() {
        let [mut heard, mut unheard] = [(); 2].map(|()| dots(1).boot_with(|game| _ = game.system(thinks)));
        unheard.run(2);
        heard.run(1);
        let (mut profiler, mut spans) = (Profiler::start(), Vec::new());
        assert_eq!(heap_calls_in(|| _ = heard.run(1)), 0);
        assert_eq!(profiler.take(|span| spans.push(span)), 0);
        assert_eq!(heard.engine.state_hash(), unheard.engine.state_hash());

        let first = spans.iter().position(|span| span.name == "inner").unwrap();
        let own = &spans[first..][..4];
        let system = "reload::profiling::scopes::thinks";
        assert_eq!(
            Vec::from_iter(own.iter().map(|span| (span.name, span.depth))),
            [("inner", 3), ("inner", 3), ("outer", 2), (system, 1)]
        );
        assert!(own[2].start_nanos <= own[0].start_nanos && own[2].nanos >= own[0].nanos + own[1].nanos);
    }

    #[test]
    fn a_profiler_that_falls_behind_keeps_the_newest_and_counts_the_rest() {
        let (mut profiler, mut count) = (Profiler::start(), 0);
        let many = || {
            for _ in 0..Profiler::MAX_SPANS + 5 {
                profile!("many");
            }
        };
        assert_eq!(heap_calls_in(many), 0);
        assert_eq!((profiler.take(|_| count += 1), count), (5, Profiler::MAX_SPANS));
    }

    #[test]
    fn a_trace_is_json_with_every_tick_and_each_regions_use() {
        let title = "a \"quoted\" \\ title\n";
        let folder = kinds::game().config("title", title.into()).folder();
        let arguments =
            "play . --target framebuffer --ticks 7 --trace out/trace.json --report report.json".split(' ');
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_brimful"));
        brimful_testkit::Ran::from(command.current_dir(&folder).args(arguments)).exits(0);
        let read = |path| {
            serde_json::from_slice::<Value>(&std::fs::read(folder.path().join(path)).unwrap()).unwrap()
        };
        let (trace, report) = (read("out/trace.json"), read("report.json"));
        let all = |name: &'static str| {
            trace["traceEvents"].as_array().unwrap().iter().filter(move |event| event["name"] == name)
        };
        assert_eq!(
            ["change scene", "tick", "physics", "present"].map(|name| all(name).count()),
            [1, 7, 7, 8]
        );
        assert_eq!(all("process_name").next().unwrap()["args"]["name"], title);
        assert_eq!(
            all("memory.scene").next_back().unwrap()["args"]["bytes"],
            report["memory"]["regions"]["scene"]["used"]
        );
        assert_eq!(report["heap_calls_in_play"], 0);
        for (tick, physics) in all("tick").zip(all("physics")) {
            let [tick, physics] =
                [tick, physics].map(|event| ["ts", "dur"].map(|key| event[key].as_f64().unwrap()));
            assert!(tick[0] <= physics[0] && physics[0] + physics[1] <= tick[0] + tick[1]);
        }

        let ran = brimful!(folder, "play", ".", "--target", "framebuffer", "--ticks", "1", "--trace", "out")
            .exits(1);
        assert!(ran.stderr.contains("cannot write out"), "{}", ran.stderr);
    }
}
