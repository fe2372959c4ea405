//! Vulkan's shaders must give through dixel what they give when lavapipe runs them directly.

mod generated;
mod partners;
mod samples;
mod seeding;
