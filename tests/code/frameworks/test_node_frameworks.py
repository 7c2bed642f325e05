from tests.code.frameworks.support import (
    check_edges,
    check_jobs,
    check_routes,
    check_settings,
    check_tables,
    check_writes,
    mapped,
)


def test_express_through_mounts_with_inline_handlers_apart():
    application = mapped({
        "schema.sql": "CREATE TABLE users (id int);\nCREATE TABLE notes (id int);\n",
        "app.js": """
            const express = require("express");
            const app = express();
            app.get("/health", function health(req, res) {});
            app.use(session);
            app.use("/api", authenticate, require("./routes/users"));
            require("./routes/notes")(app);
            app.get("view engine");
        """,
        "routes/users.js": """
            const router = require("express").Router();
            const wrap = (handler) => (req, res) => handler(req, res);
            function show(req, res) {}
            router.route("/users/:id").get(wrap(show)).delete(isAdmin, (req,
              res) => db.query("DELETE FROM users"));
            module.exports = router;
        """,
        "routes/notes.js": """
            module.exports = (app) => {
              app.post(["/notes", "/memos"], function add(req, res) {
                db.query("INSERT INTO notes VALUES (1)"); });
            };
        """,
    })  # fmt: skip
    check_routes(
        application,
        """
        GET /health -> health
        GET /api/users/{id} -> show [session, authenticate, wrap]
        DELETE /api/users/{id} -> DELETE /api/users/{id} [session, authenticate, isAdmin]
        POST /notes -> default.add [session]
        POST /memos -> default.add [session]
        """,
    )
    check_writes(application, "DELETE /api/users/{id} -> users\ndefault.add -> notes")


def test_hono_routers_that_one_function_makes_stay_apart():
    application = mapped({
        "make.ts": 'import { Hono } from "hono";\nexport function make() { return new Hono(); }\n',
        "books.ts": """
            import { make } from "./make";
            function list(c) {}
            export default make().get("/", list);
        """,
        "app.ts": """
            import { make } from "./make";
            import books from "./books";
            function ping(c) {}
            const app = make().basePath("/v1");
            app.use("/books/*", auth);
            app.route("/books", books);
            app.on(["PUT", "POST"], "/ping", ping);
        """,
    })  # fmt: skip
    check_routes(application, "GET /v1/books -> list [auth]\nPUT /v1/ping -> ping\nPOST /v1/ping -> ping")


def test_fastify_plugins_by_prefix_and_by_folder():
    application = mapped({
        "src/app.js": """
            import path from "node:path";
            import autoload from "@fastify/autoload";
            import Fastify from "fastify";
            const app = Fastify();
            function stats() {}
            app.register(async (admin) => {
              admin.addHook("onRequest", isAdmin);
              admin.route({ method: "GET", url: "/stats", handler: stats });
            }, { prefix: "/admin" });
            app.register(autoload, { dir: path.join(import.meta.dirname, "routes"), options: {
              prefix: "/api" } });
        """,
        "src/routes/tasks/index.js": """
            function remove() {}
            export default async function (fastify) { fastify.delete("/:id", { preHandler: [owns] },
              remove); }
        """,
    })  # fmt: skip
    check_routes(application, "GET /admin/stats -> stats [isAdmin]\nDELETE /api/tasks/{id} -> remove [owns]")


def test_nest_with_typeorm():
    application = mapped({
        "src/main.ts": 'import { NestFactory } from "@nestjs/core";\napp.setGlobalPrefix("api");\n',
        "src/entities.ts": """
            import { Column, Entity, JoinTable, ManyToMany, ManyToOne,
              PrimaryGeneratedColumn } from "typeorm";
            @Entity("people")
            export class User { @PrimaryGeneratedColumn() id: number; }
            @Entity()
            export class BlogPost {
              @PrimaryGeneratedColumn() id: number;
              @Column({ name: "head" }) title: string;
              @ManyToOne(() => User, (user) => user.posts) author: User;
              @ManyToMany(() => User) @JoinTable() readers: User[];
            }
        """,
        "src/posts.ts": """
            import { Controller, Patch, UseGuards } from "@nestjs/common";
            import { ConfigService } from "@nestjs/config";
            import { Cron } from "@nestjs/schedule";
            import { Repository } from "typeorm";
            import { BlogPost } from "./entities";

            @Controller("posts")
            @UseGuards(AuthGuard)
            export class Posts {
              constructor(private readonly stored: Repository<BlogPost>, private config: ConfigService) {}
              @Patch(":id")
              edit() { return this.stored.update(1, {}); }
              @Cron("0 3 * * *")
              draft() { this.config.get("DRAFT_DAYS", 7); return this.stored.create({}); }
            }
        """,
    })  # fmt: skip
    check_routes(application, "PATCH /api/posts/{id} -> Posts.edit [AuthGuard]")
    check_tables(
        application,
        """
        people: id*
        blog_post: id* head authorId>people
        blog_post_readers_people: blogPostId*>blog_post peopleId*>people
        """,
    )
    check_writes(application, "Posts.edit -> blog_post")
    check_jobs(application, "Posts.draft: scheduled -> Posts.draft [0 3 * * *]")
    check_settings(application, "DRAFT_DAYS = 7")


def test_next_with_prisma_and_requests_from_the_front_end():
    application = mapped({
        "package.json": '{"dependencies": {"next": "15"}}',
        "prisma/schema.prisma": """
            model User {
              id    String @id @map("user_id")
              posts Post[]
              @@map("users")
            }
            model Post {
              id       Int    @id
              authorId String
              author   User   @relation(fields: [authorId], references: [id])
              tags     Tag[]
            }
            model Tag {
              name  String @id
              posts Post[]
            }
        """,
        "prisma/migrations/1/migration.sql": "CREATE TABLE forgotten (id int);\n",
        "app/(shop)/users/[id]/page.tsx": """
            export default function Profile({ id }) {
              fetch(`/api/users/${id}?full=1`, { method: "POST" });
              fetch("https://api.stripe.com/v1/charges");
            }
        """,
        "app/_parts/page.tsx": "export default function Hidden() {}\n",
        "app/api/users/[id]/route.ts": """
            export async function GET() { return db.client.user.findMany(); }
            export const POST = withAuth(async (request) => {
              await prisma.user.update({ data: { posts: { create: {} } } });
            });
        """,
        "pages/api/old.ts": 'export default function old(req) { if (req.method === "PUT") {} }\n',
    })  # fmt: skip
    check_routes(
        application,
        """
        GET /users/{id} -> Profile
        GET /api/users/{id} -> GET
        POST /api/users/{id} -> POST /api/users/{id} [withAuth]
        PUT /api/old -> old
        """,
    )
    check_tables(
        application, "users: user_id*\nPost: id* authorId>users\nTag: name*\n_PostToTag: A>Post B>Tag"
    )
    check_writes(application, "POST /api/users/{id} -> users\nPOST /api/users/{id} -> Post")
    check_edges(
        application,
        "REQUESTS",
        "",
        "Profile -> route:POST /api/users/{id}\nProfile -> service:api.stripe.com",
    )


def test_sveltekit_and_nuxt_with_drizzle():
    application = mapped({
        "kit/package.json": '{"devDependencies": {"@sveltejs/kit": "2"}}',
        "kit/src/routes/(app)/[slug]/+page.server.ts": """
            import { MAIL_FROM } from "$env/static/private";
            export function load() {}
            export const actions = { save: async () => {} };
        """,
        "kit/src/routes/feed/+server.ts": "export function GET() {}\n",
        "nuxt/package.json": '{"dependencies": {"nuxt": "3"}}',
        "nuxt/pages/todos/index.vue": "<template><p>Todos</p></template>\n",
        "nuxt/server/schema.ts": """
            import { integer, pgTable } from "drizzle-orm/pg-core";
            export const users = pgTable("users", { id: integer().primaryKey() });
            export const todoItems = pgTable("todos", {
              owner: integer("owner_id").references(() => users.id) });
        """,
        "nuxt/server/api/todos/[id].delete.ts": """
            import { todoItems } from "../../schema";
            export default defineEventHandler(async (event) => { await db.delete(todoItems);
              seen.delete(event); });
        """,
    })  # fmt: skip
    check_routes(
        application,
        """
        GET /{slug} -> load
        POST /{slug} -> actions.save
        GET /feed -> GET
        GET /todos -> todos
        DELETE /api/todos/{id} -> DELETE /api/todos/{id}
        """,
    )
    check_tables(application, "users: id*\ntodos: owner_id>users")
    check_writes(application, "DELETE /api/todos/{id} -> todos")
    check_settings(application, "MAIL_FROM")


def test_sequelize_and_knex():
    application = mapped({
        "models/user.js": """
            const { DataTypes } = require("sequelize");
            module.exports = (sequelize) => sequelize.define("Person", { name: DataTypes.STRING }, {
              timestamps: false });
        """,
        "migrations/1_notes.js": """
            exports.up = (knex) => knex.schema.createTable("notes", (table) => {
              table.increments();
              table.integer("owner").references("id").inTable("People");
            });
            exports.down = (knex) => knex.schema.dropTable("notes");
        """,
        "work.js": """
            const knex = require("knex")({});
            const models = require("./models");
            async function rename() { const found = await models.Person.findByPk(1); await found.save(); }
            function jot() { return knex("notes").where({}).del(); }
            function list() { return knex("notes").select(); }
        """,
    })  # fmt: skip
    check_tables(application, "People: id* name\nnotes: id* owner>People")
    check_writes(application, "rename -> People\njot -> notes")
