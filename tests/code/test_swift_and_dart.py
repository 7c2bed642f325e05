"""A small project in each. Each has calls that must draw no edge."""

from tests.code.support import check, described, marked, read, uses


def test_swift():
    code = read({
        "Package.swift": """
            let package = Package(targets: [
                .target(name: "Store", path: "Core"),
                .executableTarget(name: "App", dependencies: ["Store"]),
            ])
        """,
        "Core/Disk.swift": """
            import Foundation
            public protocol Saver { func flush() }
            extension Saver { func flush() {} }
            open class Base { init(size: Int) {}
                func close() {} }

            /// Writes files.
            public final class Disk: Base {
                var parts: [String: Disk] = [:]
                var first: Disk? { pick() }
                public init(path: String, mode: Int = 0) { super.init(size: mode) }
                public convenience init(url: String) { self.init(path: url) }
                func pick() -> Disk? { nil }
                public func save(name: String) { parts[name]?.close() }
                public func each(_ visit: (Disk) -> Void) {}
            }
            private func hidden() {}
        """,
        "Core/Saving.swift": """
            extension Disk: Saver {
                public func save(count: Int) {
                    guard let next = first else { return }
                    next.save(name: "a".tidy())
                    hidden()
                }
            }
            public extension String {
                func tidy() -> String { self }
            }
            struct Size { let bytes: Int }
            func measure() -> Size { Size(bytes: 1) }
            func through(_ saver: any Saver) { saver.flush() }
        """,
        "Sources/App/App.swift": """
            import Store
            import Logging
            func pick() {}
            @main struct App {
                static func main() throws {
                    let disk = try Disk(url: "a")
                    disk.each { $0.save(count: 1) }
                    log(.pick(), disk.save(other: 2))
                }
            }
        """,
    })  # fmt: skip
    check(
        code,
        "CALLS",
        """
        Disk.first -> Disk.pick
        Disk.init -> Base.init
        Disk.init#2 -> Disk.init
        Disk.swift::Disk.save -> Base.close
        Saving.swift::Disk.save -> Disk.swift::Disk.save String.tidy
        measure -> Size
        through -> Saver.flush
        App.main -> Disk.init#2 Disk.each Saving.swift::Disk.save
        """,
    )
    check(code, "INHERITS_FROM", "Disk -> Base Saver")
    check(code, "IMPORTS", "App.swift -> Disk.swift Saving.swift")
    assert "Disk.first" in uses(code, "Saving.swift::Disk.save")
    assert described(code, "Core/Disk.swift::Disk") == ("public final class Disk: Base", "Writes files.")
    assert code.externals == {"Sources/App/App.swift": ("Logging",)}
    assert marked(code, "entry_point") == {"App"}
    assert {"Disk", "Disk.each", "String.tidy"} <= marked(code, "api")
    assert not {"Size", "Disk.pick", "hidden"} & marked(code, "public")


def test_dart():
    code = read({
        "pubspec.yaml": "name: shop\n",
        "lib/shop.dart": "export 'src/disk.dart' show Disk, Tidy;\n",
        "lib/src/disk.dart": """
            import 'dart:io';
            import 'package:http/http.dart' as http;
            part 'base.dart';

            /// Writes files.
            class Disk extends _Base with Locking implements Saver {
              final Map<String, List<Disk>> parts = {};
              final Disk? next;
              Disk(this.next) : super(1);
              Disk.empty() : this(null);
              factory Disk.open(String path) => Disk.empty();
              Disk get first => this;

              @override
              Future<void> save(String name) async {
                for (final part in parts[name]!) { part.close(); }
                next?.first.lock();
                http.save();
              }
              void each(void Function(Disk) visit) {}
            }
            extension Tidy on String { String tidy() => this; }
            void _hidden() {}
            void unlisted() {}
        """,
        "lib/src/base.dart": """
            part of 'disk.dart';
            abstract class Saver { void save(String name); }
            mixin Locking { void lock() {} }
            class _Base {
              const _Base(int size);
              void close() => _hidden();
            }
            void through(Saver saver) { saver.save('b'); }
        """,
        "bin/run.dart": """
            import 'package:shop/shop.dart';
            import '../lib/src/disk.dart' as inner;
            void main() {
              final disk = Disk.open('a'.tidy())..lock();
              disk.each((part) => part.save('b'));
              unlisted(); _hidden();
            }
            void prefixed(inner.Saver saver) { saver.save('c'); inner.unlisted(); new Disk(null); }
        """,
    })  # fmt: skip
    check(
        code,
        "CALLS",
        """
        Disk.Disk -> _Base._Base
        Disk.empty -> Disk.Disk
        Disk.open -> Disk.empty
        Disk.save -> _Base.close Locking.lock
        _Base.close -> _hidden
        through -> Saver.save
        main -> Disk.open String.tidy Locking.lock Disk.each Disk.save
        prefixed -> Saver.save unlisted Disk.Disk
        """,
    )
    check(code, "INHERITS_FROM", "Disk -> _Base Locking Saver")
    check(
        code, "IMPORTS", "shop.dart -> disk.dart \n disk.dart -> base.dart \n run.dart -> shop.dart disk.dart"
    )
    save = code.symbols["lib/src/disk.dart::Disk.save"]
    assert (save.start, save.end, save.signature) == (14, 19, "Future<void> save(String name)")
    assert code.symbols["lib/src/disk.dart::Disk"].doc == "Writes files."
    assert "Disk.first" in uses(code, "Disk.save")
    assert code.externals == {"lib/src/disk.dart": ("http",)}
    assert marked(code, "entry_point") == {"main"}
    assert "Disk.save" in marked(code, "api") and "unlisted" not in marked(code, "api")
