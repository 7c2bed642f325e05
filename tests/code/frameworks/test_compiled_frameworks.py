import pytest

from tests.code.frameworks.support import (
    check_edges,
    check_jobs,
    check_routes,
    check_settings,
    check_tables,
    check_writes,
    mapped,
)


def go(package, body):
    imports = "".join(f'import "{each}"\n' for each in dict.fromkeys(["net/http", package]))
    handlers = "func show(w W) {}\nfunc auth(next http.Handler) http.Handler { return next }\n"
    return {"go.mod": "module shop\n", "main.go": f"package main\n{imports}{handlers}{body}\n"}


@pytest.mark.parametrize(
    ("package", "body"),
    [
        (
            "net/http",
            """func api() http.Handler { mux := http.NewServeMux(); mux.HandleFunc("GET /users/{id}",
              show); return auth(mux) }
            func main() { http.Handle("/api/", http.StripPrefix("/api", api())) }""",
        ),
        (
            "github.com/gorilla/mux",
            """func main() { r := mux.NewRouter(); api := r.PathPrefix("/api").Subrouter(); api.Use(auth)
            api.HandleFunc("/users/{id:[0-9]+}", show).Methods(http.MethodGet) }""",
        ),
        (
            "github.com/go-chi/chi/v5",
            """func users() chi.Router { r := chi.NewRouter(); r.With(auth).Get("/{id}", show); return r }
            func main() { r := chi.NewRouter(); r.Route("/api", func(r chi.Router) { r.Mount("/users",
              users()) }) }""",
        ),
        (
            "github.com/gin-gonic/gin",
            """func users(g *gin.RouterGroup) { g.GET("/:id", auth, show) }
            func main() { r := gin.Default(); users(r.Group("/api").Group("/users")); r.Use(late) }""",
        ),
        (
            "github.com/labstack/echo/v4",
            """type Own struct{ inner *echo.Group }
            func (o *Own) Sub(p string) *Own { return &Own{inner: o.inner.Group(p)} }
            func (o *Own) Get(p string, h H, m M) { o.inner.GET(p, h, m) }
            func main() { root := &Own{inner: echo.New().Group("/api")}; root.Sub("/users").Get("/:id",
              show, auth) }""",
        ),
    ],
)
def test_the_routers_of_go(package, body):
    check_routes(mapped(go(package, body)), "GET /api/users/{id} -> show [auth]")


def test_gorm_and_struct_tags():
    application = mapped({
        "go.mod": "module shop\n",
        "main.go": """
            package main
            import "gorm.io/gorm"

            type Team struct { ID uint }
            type Person struct {
                ID     uint
                Name   string `gorm:"column:full_name"`
                TeamID uint
                Cached string `gorm:"-"`
                Clubs  []Team `gorm:"many2many:members"`
            }
            type PersonView struct { Person; Rank int }
            type Store interface { Save(p *Person) }

            type Mail struct { Host string `env:"HOST" envDefault:"localhost"` }
            type Config struct { Mail Mail `envPrefix:"MAIL_"` }

            func (Team) TableName() string { return "squads" }
            func setUp(db *gorm.DB) { db.AutoMigrate(&Person{}, &Team{}) }
            func hire(db *gorm.DB, p *Person) { db.Create(p) }
            func rename(db *gorm.DB) { db.Model(&Team{}).Where("id = 1").Update("name", "x") }
            func enrol(db *gorm.DB, p *Person) { db.Model(p).Association("Clubs").Append(&Team{}) }
            func delegate(s Store, p *Person) { s.Save(p) }
            func connect(c Config) string { return c.Mail.Host }
        """,
    })  # fmt: skip
    check_tables(
        application,
        "squads: id*\npeople: id* full_name team_id>squads\nmembers: person_id*>people team_id*>squads",
    )
    check_writes(application, "hire -> people\nrename -> squads\nenrol -> members")
    check_settings(application, "MAIL_HOST = localhost")
    check_edges(application, "READS", "setting:", "connect -> MAIL_HOST")


def test_spring_with_jpa():
    application = mapped({
        "src/main/resources/application.yml": "url: ${DB_URL:jdbc:h2:mem}\n",
        "src/main/java/shop/Shop.java": """
            package shop;
            import jakarta.persistence.*;
            import org.springframework.web.bind.annotation.*;

            @Entity @Table(name = "people")
            class Owner { @Id Long id; static int count; }

            @Entity
            class PetVisit {
                @Id Long id;
                @Column(name = "note") String freeText;
                @ManyToOne Owner paidBy;
                @Transient String cached;
            }

            interface Visits extends JpaRepository<PetVisit, Long> { }

            @RestController @RequestMapping(Api.BASE + "/visits")
            class Api {
                static final String BASE = "/api";
                private Visits visits;
                @Value("${shop.page-size:20}") int pageSize;

                @PreAuthorize("isAdmin()") @DeleteMapping("/{id}")
                void cancel(Long id) { visits.deleteById(id); }

                @RequestMapping(path = {"", "/all"}, method = RequestMethod.GET)
                Object list() { return visits.findAll(); }

                @Transactional @Scheduled(cron = "0 0 * * * *")
                void renumber(Owner owner) { owner.setId(1L); }
            }
        """,
    })  # fmt: skip
    check_routes(
        application,
        """
        DELETE /api/visits/{id} -> Api.cancel [PreAuthorize("isAdmin()")]
        GET /api/visits -> Api.list
        GET /api/visits/all -> Api.list
        """,
    )
    check_tables(application, "people: id*\npet_visit: id* note paid_by_id>people")
    check_writes(application, "Api.cancel -> pet_visit\nApi.renumber -> people")
    check_settings(application, "shop.page-size = 20\nDB_URL = jdbc:h2:mem")
    check_jobs(application, "Api.renumber: scheduled -> Api.renumber [0 0 * * * *]")


def test_aspnet_with_entity_framework():
    application = mapped({
        "Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web" />\n',
        "Program.cs": """
            var api = app.MapGroup("/v2").RequireAuthorization();
            api.MapGet("/ping", () => builder.Configuration["Mail:Host"]);
        """,
        "Shop.cs": """
            public class Blog { public int Id { get; set; } public List<Post> Posts { get; set; } }
            [Table("articles")]
            public class Post { public int Id { get; set; } public int BlogId { get; set; } }

            public class Store : DbContext {
                public DbSet<Blog> Blogs { get; set; }
                public DbSet<Post> Posts => Set<Post>();
            }

            [Authorize, Route("api/[controller]")]
            public class PostsController : ControllerBase {
                private readonly Store _context;
                [HttpPost("{id:int}")]
                public void Add(Post post) { _context.Posts.Add(post); }
                [HttpGet("/drafts")]
                public void Drafts(Blog blog) { var all = new List<Blog>(); all.Add(blog); }
            }

            public class Sweeper : BackgroundService { }
        """,
    })  # fmt: skip
    check_routes(
        application,
        """
        GET /v2/ping -> GET /v2/ping [RequireAuthorization]
        POST /api/Posts/{id} -> PostsController.Add [Authorize]
        GET /drafts -> PostsController.Drafts [Authorize]
        """,
    )
    check_tables(application, "Blogs: Id*\narticles: Id* BlogId>Blogs")
    check_writes(application, "PostsController.Add -> articles")
    check_settings(application, "Mail:Host")
    check_jobs(application, "Sweeper: scheduled -> Sweeper")


def test_axum_with_sqlx_and_clap():
    application = mapped({
        "Cargo.toml": '[package]\nname = "shop"\n',
        "migrations/1_users.sql": "create table users (id int primary key);\n",
        "src/main.rs": """
            use axum::{middleware, routing::get, Router};

            #[derive(clap::Parser)]
            struct Config {
                #[clap(long, env, default_value = "8080")]
                port: u16,
            }

            async fn show() {}
            async fn remove() { sqlx::query!("delete from users where id = $1", 1); }

            fn users() -> Router {
                Router::new().route("/:id", get(show).delete(remove)).layer(middleware::from_fn(auth))
            }
            fn main() { let app = Router::new().nest("/users", users()); }
        """,
    })  # fmt: skip
    check_routes(application, "GET /users/{id} -> show [auth]\nDELETE /users/{id} -> remove [auth]")
    check_writes(application, "remove -> users")
    check_settings(application, "PORT = 8080")
