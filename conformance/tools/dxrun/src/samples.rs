//! The contents of multisampled textures. No command copies those, so they are reached where lavapipe keeps them.

use ash::vk;

use crate::{Result, device::Device};

/// The only count above one that Vulkan demands of every device.
pub const COUNT: u32 = 4;

/// The rows of a texture in mapped memory: sample after sample, and within that layer after layer.
pub struct Samples {
    rows: Vec<*mut u8>,
    row_bytes: usize,
}

impl Samples {
    /// `bytes` is the size of the texture's data, which has no padding.
    pub fn map(
        device: &Device,
        image: vk::Image,
        memory: vk::DeviceMemory,
        all: vk::ImageSubresourceRange,
        height: u32,
        bytes: usize,
    ) -> Result<Self> {
        let first_layer = vk::ImageSubresource::default().aspect_mask(all.aspect_mask);
        let layout = unsafe { device.vk.get_image_subresource_layout(image, first_layer) };
        let sample_pitch = unsafe { device.vk.get_image_memory_requirements(image) }.size / u64::from(COUNT);
        let start: *mut u8 = unsafe { device.vk.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()) }?.cast();
        let mut rows = Vec::new();
        for sample in 0..u64::from(COUNT) {
            for layer in 0..u64::from(all.layer_count) {
                let plane = sample_pitch * sample + layout.array_pitch * layer;
                let offsets = (0..height).map(|row| plane + layout.row_pitch * u64::from(row));
                rows.extend(offsets.map(|offset| start.wrapping_add(offset as usize)));
            }
        }
        Ok(Self { row_bytes: bytes / rows.len(), rows })
    }

    pub fn write(&self, data: &[u8]) {
        for (row, bytes) in self.rows.iter().zip(data.chunks_exact(self.row_bytes)) {
            unsafe { row.copy_from(bytes.as_ptr(), bytes.len()) };
        }
    }

    pub fn read(&self) -> Vec<u8> {
        self.rows.iter().flat_map(|&row| unsafe { std::slice::from_raw_parts(row, self.row_bytes) }).copied().collect()
    }
}
