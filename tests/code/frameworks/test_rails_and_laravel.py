from tests.code.frameworks.support import (
    check_edges,
    check_jobs,
    check_routes,
    check_settings,
    check_tables,
    check_writes,
    mapped,
)


def test_the_routes_of_rails():
    application = mapped({
        "config/routes.rb": """
            Rails.application.routes.draw do
              root "posts#index"
              resources :posts, only: %i[index update] do
                post :publish, on: :member
                resources :comments, only: :destroy, shallow: true
                resource :cover, only: :show
              end
              namespace :admin do
                get "stats(/:year)" => "reports#stats"
              end
            end
        """,
        "app/views/posts/index.html.erb": "<h1>Posts</h1>\n",
        "app/controllers/application_controller.rb": """
            class ApplicationController < ActionController::Base
              before_action :authenticate
            end
        """,
        "app/controllers/posts_controller.rb": """
            class PostsController < ApplicationController
              skip_before_action :authenticate, only: :index
              def index; end
              def update; end
              def publish; end
            end
        """,
        "app/controllers/admin/reports_controller.rb": """
            class Admin::ReportsController < ApplicationController
              def stats; end
            end
        """,
    })  # fmt: skip
    check_routes(
        application,
        """
        GET / -> PostsController.index
        GET /posts -> PostsController.index
        PATCH /posts/{id} -> PostsController.update [authenticate]
        PUT /posts/{id} -> PostsController.update [authenticate]
        POST /posts/{id}/publish -> PostsController.publish [authenticate]
        DELETE /comments/{id}
        GET /posts/{post_id}/cover
        GET /admin/stats/{year} -> Admin.ReportsController.stats [authenticate]
        """,
    )
    check_edges(application, "USES", "", "PostsController.index -> app/views/posts/index.html.erb")


def test_active_record_takes_its_tables_from_the_schema():
    application = mapped({
        "db/migrate/1_old.rb": "class Old < ActiveRecord::Migration\n  def change\n"
        "    create_table :gone\n  end\nend\n",
        "db/schema.rb": """
            ActiveRecord::Schema.define do
              create_table "people" do |t|
                t.json "options"
                t.index ["options"]
              end
              create_table "entries" do |t|
                t.bigint "author_id"
              end
              add_foreign_key "entries", "people", column: "author_id"
            end
        """,
        "app/models/person.rb": """
            class Person < ApplicationRecord
              has_many :posts
              def retire
                save!
              end
              def forget
                options.delete(:theme)
              end
            end
        """,
        "app/models/post.rb": 'class Post < ApplicationRecord\n  self.table_name = "entries"\nend\n',
        "app/jobs/greet_job.rb": """
            class GreetJob < ApplicationJob
              def perform(id)
                Person.find(id).posts.create!(title: ENV.fetch("GREETING") { "Hello" })
              end
            end
        """,
        "lib/tasks/posts.rake": """
            namespace :posts do
              task purge: :environment do
                Post.where(draft: true).each { |each| each.destroy }
              end
            end
        """,
    })  # fmt: skip
    check_tables(application, "people: id* options\nentries: id* author_id>people")
    check_writes(application, "Person.retire -> people\nGreetJob.perform -> entries\nposts_purge -> entries")
    check_jobs(application, "GreetJob: queued -> GreetJob.perform\nposts:purge: command -> posts_purge")
    check_settings(application, "GREETING = Hello")


def test_laravel_with_eloquent():
    application = mapped({
        "bootstrap/app.php": "<?php\nApplication::configure()"
        "->withRouting(api: __DIR__.'/../routes/api.php');\n",
        "routes/api.php": r"""
            <?php
            use App\Http\Posts;
            use Illuminate\Support\Facades\Route;
            Route::prefix('v1')->middleware('auth')->group(function () {
                Route::apiResource('posts', Posts::class)->only(['store', 'destroy']);
                Route::get('/feed/{page?}', [Posts::class, 'feed'])->middleware('throttle');
            });
        """,
        "database/migrations/2020_01_01_000000_posts.php": """
            <?php
            return new class extends Migration {
                public function up() {
                    Schema::create('articles', function (Blueprint $table) { $table->id();
                      $table->string('old'); });
                    Schema::create('post_tag', function ($table) {
                      $table->foreignId('post_id')->constrained('articles'); });
                    Schema::rename('articles', 'posts');
                    Schema::table('posts', function ($table) { $table->renameColumn('old', 'title'); });
                }
                public function down() { Schema::dropIfExists('posts'); }
            };
        """,
        "app/Models/Post.php": r"""
            <?php
            namespace App\Models;
            use Illuminate\Database\Eloquent\Model;
            class Tag extends Model {}
            class Post extends Model { public function tags() { return $this->belongsToMany(Tag::class); } }
        """,
        "app/Http/Posts.php": r"""
            <?php
            namespace App\Http;
            use App\Models\Post;
            use Illuminate\Console\Command;
            class Posts {
                public function store(Post $given) { $given->tags()->sync([]); }
                public function destroy($id) { Post::findOrFail($id)->delete(); }
                public function feed() { return Post::all(env('FEED_SIZE', 20)); }
            }
            class Prune extends Command {
                protected $signature = 'posts:prune {--days}';
                public function handle() { \DB::table('posts')->truncate(); }
            }
        """,
    })  # fmt: skip
    check_routes(
        application,
        """
        POST /api/v1/posts -> Posts.store [api, auth]
        DELETE /api/v1/posts/{post} -> Posts.destroy [api, auth]
        GET /api/v1/feed/{page} -> Posts.feed [api, auth, throttle]
        """,
    )
    check_tables(application, "posts: id* title\npost_tag: post_id>posts")
    check_writes(application, "Posts.store -> post_tag\nPosts.destroy -> posts\nPrune.handle -> posts")
    check_jobs(application, "posts:prune: command -> Prune.handle")
    check_settings(application, "FEED_SIZE = 20")
