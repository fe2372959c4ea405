//! Vulkan's shaders must give through dixel what they give when lavapipe runs them directly.

mod cases;
mod generated;
mod partners;
mod samples;
mod seeding;
mod work;
